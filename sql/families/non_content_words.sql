-- The first paper's choice: all words but content words, numerals and unexpanded abbreviations. They are three
-- quarters of a text, and topic words that no list has are among them.
-- @analysis words
create view families.non_content_words as
select
    document_id,
    position,
    part,
    if(kind in ('function', 'other') and not contains(word, '"') and not contains(word, ''''), word, null) as feature,
    '' as pool,
    kind = 'censored' as censored
from main.words;
