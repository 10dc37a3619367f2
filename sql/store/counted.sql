-- One row per document whose words are in store.word_counts. Every write counts the others before it ends.
-- @document_id The document.
-- @words The words of its author.
-- @pairs Their runs of two.
create table store.counted (
    document_id bigint not null,
    words integer not null,
    pairs integer not null
);
