-- One row per document and function word: a pronoun, preposition, conjunction or other particle.
-- @feature The word.
-- @count How often it occurs in the document.
-- @frequency Its count over all the document's words.
create view function_word_frequencies as
select  -- word_frequencies has no kind, and a join with it would keep DuckDB from choosing a work's rows first
    counts.document_id,
    words.word as feature,
    counts.word_count::bigint as count,
    counts.word_count / counted.words as frequency
from store.word_counts as counts
inner join store.counted as counted on counts.document_id = counted.document_id
inner join store.distinct_words as words on counts.word_id = words.word_id
where counts.word_count > 0 and words.kind = 'function';
