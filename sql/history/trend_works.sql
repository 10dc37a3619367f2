-- One row per run, value of a trend's label and work that has it.
-- @run_id The run (see runs).
-- @value The label's value, or a range of them.
-- @work The work.
-- @words Its tokens with that value.
-- @hits Its sure hits.
create table history.trend_works (
    run_id integer not null,
    value varchar not null,
    work varchar not null,
    words bigint not null,
    hits bigint not null
);
