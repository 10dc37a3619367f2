-- One row per document that has none in store.analyses: the row that it should have.
create view store.pending_analyses as
with pending as not materialized (
    select
        tokens.document_id,
        tokens.form_id
    from store.tokens as tokens
    where tokens.document_id in (
        select sections.document_id from store.sections as sections
        except
        select analyses.document_id from store.analyses as analyses
    )
),

digests as (
    select
        words.form_id,
        sum(md5_number_lower(concat(forms.form, words.word, words.kind)) >> 40)::integer as words,
        sum(md5_number_lower(concat(forms.form, words.prefix, words.suffix)) >> 40)::integer as affixes,
        sum(md5_number_lower(concat(forms.form, forms.stem)) >> 40)::integer as stems
    from store.words as words
    inner join store.forms as forms on words.form_id = forms.form_id
    where words.form_id in (select distinct pending.form_id from pending)
    group by words.form_id
)

select
    pending.document_id,
    sum(digests.words)::bigint as words,
    sum(digests.affixes)::bigint as affixes,
    sum(digests.stems)::bigint as stems
from pending
inner join digests on pending.form_id = digests.form_id
group by pending.document_id;
