-- One row per run, unlabelled work or fragment and candidate class.
-- @run_id The run (see runs).
-- @model Which model of the study made the attribution.
-- @questioned The unlabelled work or fragment.
-- @candidate A class that it could belong to.
-- @share The share of its samples for which this is the nearest class; for a fragment, its chance among the classes.
-- @samples Number of its samples.
-- @answer The class that it is given as a whole, 'none of these' or 'undecided'.
-- @reason Why that is the answer.
create table history.attributions (
    run_id integer not null,
    model varchar not null,
    questioned varchar not null,
    candidate varchar not null,
    share double not null,
    samples integer not null,
    answer varchar not null,
    reason varchar
);
