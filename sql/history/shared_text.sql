-- One row per run, pair of works and direct parallel between them (the hundred longest).
-- @run_id The run (see runs).
-- @work The first work.
-- @document_id Its document.
-- @passage Its passage.
-- @position The token at which it starts there.
-- @other_work The second work.
-- @other_document_id Its document.
-- @other_passage Its passage.
-- @other_position The token at which it starts there.
-- @words Number of words that both have.
-- @text Its words in the first work.
create table history.shared_text (
    run_id integer not null,
    work varchar not null,
    document_id bigint not null,
    passage varchar,
    position integer not null,
    other_work varchar not null,
    other_document_id bigint not null,
    other_passage varchar,
    other_position integer not null,
    words integer not null,
    text varchar not null
);
