-- One row per document and feature of a family (see occurrences). Words and their pairs come from stored counts.
-- @feature The feature.
-- @count How often it occurs in the document.
-- @frequency Its count over the number of places at which it could occur.
create macro frequencies(family, n := 2) as table
    select * from word_frequencies
    where family = 'words'
    union all
    select * from function_word_frequencies
    where family = 'function-words'
    union all
    select * from store.pair_frequencies
    where family = 'word-ngrams' and n = 2
    union all
    select * from store.recount(family, n := n)
    where family not in ('words', 'function-words') and not (family = 'word-ngrams' and n = 2);
