-- One row per run, work on the map of styles.
-- @run_id The run (see runs).
-- @work The work.
-- @label Its value in the metadata column that colours the charts.
-- @x Its place on the first axis of classical multidimensional scaling.
-- @y Its place on the second.
create table history.map_places (
    run_id integer not null,
    work varchar not null,
    label varchar,
    x double not null,
    y double not null
);
