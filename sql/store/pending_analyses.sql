-- One row per document that has none in store.analyses: the row that it should have. A token counts by
-- its place, so that the digests change when two tokens exchange their readings.
create view store.pending_analyses as
with pending as (
    select document_id from store.sections
    except
    select document_id from store.analyses
)

select
    tokens.document_id,
    sum(forms.words_digest * (tokens.position % 1021 + 1))::bigint as words,
    sum(forms.affixes_digest * (tokens.position % 1021 + 1))::bigint as affixes,
    sum(forms.stem_digest * (tokens.position % 1021 + 1))::bigint as stems
from store.tokens as tokens
inner join store.forms as forms on tokens.form_id = forms.form_id
where tokens.document_id in (select pending.document_id from pending)
group by tokens.document_id;
