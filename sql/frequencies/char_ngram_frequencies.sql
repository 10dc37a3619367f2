-- One row per document and run of n letters within a word. An underscore stands for each end of the word.
-- @feature The letters.
-- @frequency Its count over the document's runs of n letters.
create macro char_ngram_frequencies(n) as table
    select * from frequencies('char-ngrams', n := n);
