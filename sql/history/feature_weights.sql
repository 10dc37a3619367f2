-- One row per run, model and feature.
-- @run_id The run (see runs).
-- @model Which model of the study: the candidate, pair, class or fragment that it is about.
-- @round In unmasking, the round after which the feature was dropped.
-- @family The kind of feature, such as words or affixes.
-- @feature The feature.
-- @weight How much it weighs in that model; larger is more.
-- @favours The work or class that it speaks for.
create table history.feature_weights (
    run_id integer not null,
    model varchar not null,
    round integer,
    family varchar not null,
    feature varchar not null,
    weight double,
    favours varchar
);
