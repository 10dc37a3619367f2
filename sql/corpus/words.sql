-- One row per word of the author: abbreviations spelled out, source references and section numbers left out.
create view words as
select
    tokens.document_id,
    tokens.position,
    words.part,
    words.word,
    words.prefix,
    words.suffix,
    words.kind
from store.tokens as tokens
inner join store.words as words on tokens.form_id = words.form_id
where not tokens.editorial;
