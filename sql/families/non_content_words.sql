-- The first paper's choice: all words but content words, numerals and unexpanded abbreviations. They are three
-- quarters of a text, and topic words that no list has are among them.
-- @analysis words
create view families.non_content_words as
select
    document_id,
    position,
    part,
    case
        when kind in ('function', 'other') and not (contains(word, '"') or contains(word, '''')) then word
    end as feature,
    '' as pool,
    kind = 'censored' as censored
from main.words;
