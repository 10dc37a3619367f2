-- One row per run, metric and subject.
-- @run_id The run (see runs).
-- @metric What was measured.
-- @subject The work, pair, class or model that it was measured on; null for the whole study.
-- @value The figure.
-- @low Lower end of its 95% interval, if it has one.
-- @high Upper end of that interval.
create table history.metrics (
    run_id integer not null,
    metric varchar not null,
    subject varchar,
    value double,
    low double,
    high double
);
