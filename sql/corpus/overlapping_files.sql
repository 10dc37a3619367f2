-- One row per pair of files of which one has much of the other's text, as a Gemara has its Mishnah. Witnesses of one
-- work are not listed.
-- @work The work of the shorter file.
-- @file The shorter file.
-- @other_work The work of the longer.
-- @other_file The longer file.
-- @share About how much of the shorter is in the longer: 0.4 or more. It is estimated from a sample of runs of five
--   words; `shared_passages` has the passages themselves.
create view overlapping_files as
with files as (
    select sections.source_id, min(labels.work) as work, min(labels.witness) as witness, min(labels.file) as file
    from store.labels as labels
    inner join store.sections as sections on labels.document_id = sections.document_id
    group by sections.source_id
)

select
    short.work,
    short.file,
    long.work as other_work,
    long.file as other_file,
    round(pairs.of_shorter, 2) as share
from store.overlapping as pairs
inner join files as short on pairs.shorter = short.source_id
inner join files as long on pairs.longer = long.source_id
where short.work <> long.work or short.witness is not distinct from long.witness;
