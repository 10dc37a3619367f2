-- One row per study and parallel of a work, or of a part of one, with that work on the first side.
create macro parallels_of(work_name) as table
    with latest as (
        select runs.study, results.*
        from history.parallels as results
        inner join runs on results.run_id = runs.run_id and runs.is_latest
    ),

    both_ways as (
        select * from latest
        union all
        select
            * replace (
                other_work as work, other_passage as passage, other_document_id as document_id,
                other_position as position, other_last_position as last_position, other_word_number as word_number,
                work as other_work, passage as other_passage, document_id as other_document_id,
                position as other_position, last_position as other_last_position, word_number as other_word_number
            )
        from latest
    )

    select * from both_ways
    where document_id in (select document_id from documents_of(work_name))
    order by study, word_number, parallel;
