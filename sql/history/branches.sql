-- One row per run and branch of the tree of works.
-- @run_id The run (see runs).
-- @works The works that the branch joins.
-- @distance The distance at which its two parts join.
-- @support The share of trees from resampled features that have a branch of exactly these works.
create table history.branches (
    run_id integer not null,
    works varchar[] not null,
    distance double not null,
    support double not null
);
