-- Two masked words in a row.
-- @analysis words affixes
create view families.masked_pairs as
select
    document_id,
    position,
    feature || ' ' || lead(feature) over reading as feature,
    '' as pool,
    censored or lead(censored) over reading as censored
from families.masked_words
window reading as (partition by document_id order by position, part);
