-- Grammatical prefixes and suffixes.
-- @analysis words affixes
create view families.affixes as
select
    document_id,
    position,
    unnest([prefix, suffix]) as feature,
    unnest(['prefix', 'suffix']) as pool,
    kind = 'censored' as censored
from main.words;
