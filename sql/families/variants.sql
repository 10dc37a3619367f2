-- The scribe's spellings, each as a share of all spellings of its word.
-- @analysis words
create view families.variants as
select document_id, position, form as feature, word as pool, false as censored
from main.variants;
