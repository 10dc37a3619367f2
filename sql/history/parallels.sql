-- One row per run, pair of documents and stretch in which they run parallel. Each is listed once: see parallels_of.
-- @run_id The run (see runs).
-- @parallel Its number. Direct ones come first, and of each kind the longest.
-- @work The work that was asked about; with --all, the older if chat-db knows it, or else the first by name.
-- @passage Its passage.
-- @other_work The other work.
-- @other_passage Its passage.
-- @words Number of words that both have in the same order, apart from spelling, abbreviation and prefixes.
-- @similarity Those words as a share of the two stretches, from 0 to 1.
-- @kind direct; or set apart, as a quotation of a common source or as a stock formula.
-- @source Of a quotation, the work that both quote; 'Bible' or 'Mishnah or Bavli' if the warehouse cannot tell.
-- @source_passage Its passage there.
-- @elsewhere Number of further parallels that the study found at its middle word, on the side with more.
-- @document_id The document in `work`.
-- @position The token at which it starts there.
-- @last_position The token at which it ends.
-- @word_number Its first token's place in the whole work, from 1.
-- @other_document_id The document in `other_work`.
-- @other_position The token at which it starts there.
-- @other_last_position The token at which it ends.
-- @other_word_number Its first token's place in the whole of that work.
create table history.parallels (
    run_id integer not null,
    parallel integer not null,
    work varchar not null,
    passage varchar,
    other_work varchar not null,
    other_passage varchar,
    words integer not null,
    similarity double not null,
    kind varchar not null,
    source varchar,
    source_passage varchar,
    elsewhere integer not null,
    document_id bigint not null,
    position integer not null,
    last_position integer not null,
    word_number integer not null,
    other_document_id bigint not null,
    other_position integer not null,
    other_last_position integer not null,
    other_word_number integer not null
);
