-- The listed topic words and names, which tell a text's subject.
-- @analysis words
create view families.content_words as
select document_id, position, case when kind = 'content' then word end as feature, '' as pool, false as censored
from main.words;
