-- One row per document and run of two words.
-- @feature The words, parted by a space.
-- @count How often they occur in the document.
-- @frequency Its count over the document's runs of two words.
create view store.pair_frequencies as
select  -- kept as plain as word_frequencies, for the same reason
    counts.document_id,
    concat(words.word, ' ', next_words.word) as feature,
    counts.pair_count::bigint as count,
    counts.pair_count / counted.pairs as frequency
from store.word_counts as counts
inner join store.counted as counted on counts.document_id = counted.document_id
inner join store.distinct_words as words on counts.word_id = words.word_id
inner join store.distinct_words as next_words on counts.next_id = next_words.word_id
where counts.pair_count > 0;
