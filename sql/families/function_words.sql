-- Pronouns, prepositions, conjunctions and other particles, also behind prefixes: about a third of a text.
-- @analysis words
create view families.function_words as
select document_id, position, if(kind = 'function', word, null) as feature, '' as pool, kind = 'censored' as censored
from main.words;
