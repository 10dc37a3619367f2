-- One row per stretch of at least `min_words` words that two works share word for word, spelling and
-- abbreviations aside.
-- @document_id The document of the first work.
-- @passage Its passage.
-- @position The token at which the stretch starts there.
-- @other_document_id The document of the second work.
-- @other_passage Its passage.
-- @other_position The token at which the stretch starts there.
-- @words Its length in words.
-- @text Its words.
create macro shared_passages(first_work, second_work, min_words := 8) as table
    with runs as (
        select
            grams.document_id,
            labels.work,
            labels.passage,
            grams.position,
            grams.feature,
            row_number() over (partition by grams.document_id order by grams.position, grams.part) as number
        from word_ngrams(min_words) as grams
        inner join store.labels as labels on grams.document_id = labels.document_id
        where labels.work in (first_work, second_work)
    ),

    matches as (  -- the matches of one stretch have the same shift and the same island
        select
            a.document_id,
            a.passage,
            a.position,
            a.number,
            a.feature,
            b.document_id as other_document_id,
            b.passage as other_passage,
            b.position as other_position,
            b.number - a.number as shift,
            a.number - row_number() over (
                partition by a.document_id, b.document_id, b.number - a.number order by a.number
            ) as island
        from runs as a
        inner join runs as b on a.feature = b.feature
        where a.work = first_work and b.work = second_work and (a.document_id, a.number) <> (b.document_id, b.number)
    )

    select
        document_id,
        passage,
        min(position) as position,
        other_document_id,
        other_passage,
        min(other_position) as other_position,
        count(*) + min_words - 1 as words,
        regexp_replace(arg_min(feature, number), '[^ ]+$', '')
        || string_agg(string_split(feature, ' ')[-1], ' ' order by number) as text
    from matches
    group by document_id, passage, other_document_id, other_passage, shift, island
    order by words desc, document_id asc, position asc, other_document_id asc, other_position asc;
