-- One row per word as written.
create view tokens as
select
    tokens.document_id,
    tokens.position,
    forms.form,
    forms.word,
    forms.stem,
    tokens.editorial
from store.tokens as tokens
inner join store.forms as forms on tokens.form_id = forms.form_id;
