-- One row per document and run of n words.
-- @feature The words, parted by spaces.
-- @frequency Its count over the document's runs of n words.
create macro ngram_frequencies(n) as table
    select * from frequencies('word-ngrams', n := n);
