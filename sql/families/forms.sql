-- The scribe's spellings, source references and section numbers too.
-- @analysis none
create view families.forms as
select document_id, position, form as feature, '' as pool, false as censored
from main.tokens;
