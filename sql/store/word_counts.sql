-- One row per document and pair of neighbouring words of its author, and one for its last word. The words are counted
-- in the same rows, to save the space of a second table.
-- @document_id The document.
-- @word_id The word.
-- @word_count In one row of each word, how often it occurs in the document; 0 in its other rows.
-- @next_id The word after it. That of the last word is itself.
-- @pair_count How often the two occur in a row; 0 for the last word.
create table store.word_counts (  -- noqa: PRS
    document_id bigint not null using compression rle,
    word_id integer not null using compression bitpacking,
    word_count integer not null using compression bitpacking,
    next_id integer not null using compression bitpacking,
    pair_count integer not null using compression bitpacking
);
