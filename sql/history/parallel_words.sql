-- One row per run, parallel and place at which its two texts are set word against word, as far as --aligned goes.
-- @run_id The run (see runs).
-- @parallel Its number in `parallels`.
-- @place The place in it, from 1.
-- @reading The form in `work`; null if it has none there.
-- @other_reading The form in `other_work`; null if it has none there.
-- @difference How the other differs (see collations); null if the forms are equal.
create table history.parallel_words (
    run_id integer not null,
    parallel integer not null,
    place integer not null,
    reading varchar,
    other_reading varchar,
    difference varchar
);
