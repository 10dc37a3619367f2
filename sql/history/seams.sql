-- One row per run and seam found, at the new hand's first word.
-- @run_id The run (see runs).
-- @work The work, or the part of it that was named.
-- @passage The passage in which the new hand begins.
-- @document_id Its document.
-- @position The token there.
-- @probability That the hand changes about here, from even odds that the work has a seam at all; 0.5 or more.
-- @word_number That token's place in the whole work, from 1.
-- @opening The first forms of the new hand.
-- @earliest_passage Where the range begins that holds the seam 19 times in 20, if there is one.
-- @earliest_word_number The same, as a place in the whole work.
-- @latest_passage Where that range ends.
-- @latest_word_number The same, as a place in the whole work.
create table history.seams (
    run_id integer not null,
    work varchar not null,
    passage varchar,
    document_id bigint not null,
    position integer not null,
    probability double not null,
    word_number integer not null,
    opening varchar not null,
    earliest_passage varchar,
    earliest_word_number integer not null,
    latest_passage varchar,
    latest_word_number integer not null
);
