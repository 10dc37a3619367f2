-- One row per run and passage of a work that its charts run along.
-- @run_id The run (see runs).
-- @work The work, or the part of it that was named.
-- @passage The passage.
-- @word_number Its first token's place in the whole work, from 1.
create table history.passage_starts (
    run_id integer not null,
    work varchar not null,
    passage varchar not null,
    word_number integer not null
);
