-- One row per sample and feature of a family, in the text that a saved study read and as it cut that text: the
-- very numbers that its learner was given. A stale study is refused, since they would no longer be.
create macro study_frequencies(study_name, family, matrix_name := 'main') as table
    with counted as (
        select
            any_value(spans) as spans,
            coalesce(any_value(size), error(concat(
                'There is no current study ''', study_name, ''' with a matrix ''', matrix_name,
                '''. Look at the view studies, and run `chat-db refresh` if it is stale.'
            ))) as size
        from store.matrices
        inner join studies on matrices.study = studies.study
        where matrix = matrix_name and studies.study = study_name and not stale
    )

    select *
    from
        sample_frequencies(
            family, (select size from counted),
            n := case when family = 'char-ngrams' then 3 else 2 end, spans := (select spans from counted)
        )
    where (select size from counted) > 0;
