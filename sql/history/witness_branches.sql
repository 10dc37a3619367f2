-- One row per run and branch of the unrooted tree of witnesses.
-- @run_id The run (see runs).
-- @witnesses Those on its smaller side.
-- @length The real variants on it, for each place compared.
-- @support The share of trees from resampled places that have it; null for the branch of a single witness.
create table history.witness_branches (
    run_id integer not null,
    witnesses varchar[] not null,
    length double not null,
    support double
);
