-- Roots.
-- @analysis words stems
create view families.stems as
select document_id, position, stem as feature, '' as pool, censored
from main.stems;
