-- One row per document and abbreviation that its TEI editor expanded, with the word most often given.
-- @word The word that the editor took it for.
create view expansions as
select
    expansions.document_id,
    short.form,
    spelled.word
from store.expansions as expansions
inner join store.forms as short on expansions.form_id = short.form_id
inner join store.forms as spelled on expansions.expansion_id = spelled.form_id;
