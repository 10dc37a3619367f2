-- One row per run, work and other work.
-- @run_id The run (see runs).
-- @work A work.
-- @other_work Another. Each pair is there in both orders.
-- @distance How far apart their styles are; comparable within one study only.
create table history.distances (
    run_id integer not null,
    work varchar not null,
    other_work varchar not null,
    distance double not null
);
