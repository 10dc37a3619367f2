-- Function words, and of the other words only their affixes around an ellipsis.
-- @analysis words affixes
create view families.masked_words as
select
    document_id,
    position,
    part,
    word,
    case when kind = 'function' then word else concat(trim(prefix, '-'), '…', trim(suffix, '-')) end as feature,
    '' as pool,
    kind = 'censored' as censored
from main.words;
