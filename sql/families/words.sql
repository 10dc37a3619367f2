-- Words, with abbreviations spelled out and spelling unified.
-- @analysis words
create view families.words as
select document_id, position, word as feature, '' as pool, kind = 'censored' as censored
from main.words;
