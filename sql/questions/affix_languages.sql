-- One row per document: its affixes by language. Affixes that both languages use are not counted.
-- @hebrew Number of Hebrew affixes.
-- @aramaic Number of Aramaic affixes.
create view affix_languages as
select
    found.document_id,
    count(*) filter (where affixes.language = 'Hebrew') as hebrew,
    count(*) filter (where affixes.language = 'Aramaic') as aramaic
from occurrences('affixes') as found
inner join affixes on found.feature = affixes.feature
group by found.document_id;
