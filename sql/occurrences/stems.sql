-- One row per token of the author, with its stem.
-- @censored True if the word is a censor's substitute.
create view stems as
with censors as (
    select distinct form_id from store.words
    where kind = 'censored'
)

select
    tokens.document_id,
    tokens.position,
    forms.stem,
    censors.form_id is not null as censored
from store.tokens as tokens
inner join store.forms as forms on tokens.form_id = forms.form_id
left join censors on tokens.form_id = censors.form_id
where not tokens.editorial;
