-- One row per document and word.
-- @feature The word. An abbreviation counts as each of its words.
-- @count How often it occurs in the document.
-- @frequency Its count over the document's words.
create view word_frequencies as
select  -- with one level and no sum or difference, DuckDB can choose a work's rows before it looks up their words
    counts.document_id,
    words.word as feature,
    counts.word_count::bigint as count,
    counts.word_count / counted.words as frequency
from store.word_counts as counts
inner join store.counted as counted on counts.document_id = counted.document_id
inner join store.distinct_words as words on counts.word_id = words.word_id
where counts.word_count > 0;
