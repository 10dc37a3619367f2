-- The listed topic words and names, which tell a text's subject.
-- @analysis words
create view families.content_words as
select document_id, position, if(kind = 'content', word, null) as feature, '' as pool, kind = 'censored' as censored
from main.words;
