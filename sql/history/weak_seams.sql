-- One row per run and place that was tried for a seam, and is less probable than not.
-- @run_id The run (see runs).
-- @work The work, or the part of it that was named.
-- @passage The passage.
-- @document_id Its document.
-- @position The token there.
-- @probability That the hand changes about here; 0.02 or more.
-- @word_number That token's place in the whole work, from 1.
create table history.weak_seams (
    run_id integer not null,
    work varchar not null,
    passage varchar,
    document_id bigint not null,
    position integer not null,
    probability double not null,
    word_number integer not null
);
