-- One row per token, with the word that it is a spelling of: the TEI editor's expansion, or else the lexicon's.
-- @word The word that the form is a spelling of.
create view variants as
select
    tokens.document_id,
    tokens.position,
    tokens.form,
    coalesce(expansions.word, tokens.word) as word
from tokens
left join expansions on tokens.document_id = expansions.document_id and tokens.form = expansions.form;
