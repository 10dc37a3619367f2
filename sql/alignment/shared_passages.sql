-- One row per run of at least `min_words` words that two works, or parts of works, share (see alignments).
-- @passage The passage in the first work.
-- @other_passage The passage in the second.
create macro shared_passages(first_work, second_work, min_words := 8) as table
    with sides as (
        select 1 as unit, document_id, 1 as first_position, length as last_position from documents_of(first_work)
        union all
        select 2 as unit, document_id, 1 as first_position, length as last_position from documents_of(second_work)
    )

    select
        found.document_id,
        own.passage,
        found.position,
        found.other_document_id,
        other.passage as other_passage,
        found.other_position,
        found.words,
        found.text
    from alignments((select list(sides) from sides), min_words := min_words) as found
    inner join store.labels as own on found.document_id = own.document_id
    inner join store.labels as other on found.other_document_id = other.document_id
    where found.unit = 1 and (found.document_id, found.position) <> (found.other_document_id, found.other_position)
    order by found.words desc, found.document_id asc, found.position asc, other_document_id asc, other_position asc;
