-- Three non-content words in a row.
-- @analysis words
create view families.non_content_triples as
select
    document_id,
    position,
    feature || ' ' || lead(feature) over reading || ' ' || lead(feature, 2) over reading as feature,
    '' as pool,
    false as censored
from families.non_content_words
window reading as (partition by document_id order by position, part);
