-- One row per run, fragment and passage in which it was found.
-- @run_id The run (see runs).
-- @fragment The fragment.
-- @passage The passage.
-- @words Number of its tokens there.
create table history.fragment_places (
    run_id integer not null,
    fragment varchar not null,
    passage varchar,
    words integer not null
);
