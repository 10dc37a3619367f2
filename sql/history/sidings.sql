-- One row per run, fragment and real variant between the witnesses at which the fragment can be read.
-- @run_id The run (see runs).
-- @fragment The fragment.
-- @passage The passage.
-- @place The variant's first place in `collations`.
-- @reading The fragment's forms; null where it lacks the words.
-- @agreeing The witnesses that read as it does.
-- @differing Those that read otherwise.
-- @other_readings What each of those reads; a dash if it lacks the words.
create table history.sidings (
    run_id integer not null,
    fragment varchar not null,
    passage varchar,
    place integer not null,
    reading varchar,
    agreeing varchar[] not null,
    differing varchar[] not null,
    other_readings varchar[] not null
);
