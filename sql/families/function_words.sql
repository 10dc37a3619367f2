-- Pronouns, prepositions, conjunctions and other particles, also behind prefixes: about a third of a text.
-- @analysis words
create view families.function_words as
select document_id, position, case when kind = 'function' then word end as feature, '' as pool, false as censored
from main.words;
