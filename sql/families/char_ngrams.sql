-- Runs of n letters within a word. Studies take three.
-- @analysis words
create macro families.char_ngrams(n) as table
    select document_id, position, feature, '' as pool, censored from main.char_ngrams(n);
