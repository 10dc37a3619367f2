-- Runs of n words. Studies take pairs.
-- @analysis words
create macro families.word_ngrams(n) as table
    select document_id, position, feature, '' as pool, censored from main.word_ngrams(n);
