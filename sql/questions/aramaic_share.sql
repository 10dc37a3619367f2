-- One row per work: how Aramaic its grammar is.
-- @aramaic_share Aramaic affixes over Hebrew and Aramaic ones together.
create view aramaic_share as
select
    labels.work,
    sum(counts.hebrew)::bigint as hebrew,
    sum(counts.aramaic)::bigint as aramaic,
    sum(counts.aramaic) / nullif(sum(counts.hebrew + counts.aramaic), 0) as aramaic_share
from affix_languages as counts
inner join store.labels as labels on counts.document_id = labels.document_id
group by labels.work;
