-- One row per run of at least `min_words` words that two texts share, spelling and abbreviations aside, in both
-- orders of the two. The texts are the units of `spans` (see sample_plan). With by_passage := true only the same
-- passage of one work is compared. With repeats := false a place is matched only with the first like place in each
-- other text: that covers the same words, in shorter runs, and stays quick however formulaic the texts are.
-- @unit The first text.
-- @document_id Its document.
-- @position The token at which the run starts there.
-- @last_position The token at which it ends.
-- @other_unit The second text.
-- @other_document_id Its document.
-- @other_position The token at which the run starts there.
-- @other_last_position The token at which it ends.
-- @words Its length in words.
-- @text Its words.
create macro alignments(spans, min_words := 5, by_passage := false, repeats := true) as table
    with seeds as (  -- the next five words, or min_words if that is less
        select
            chosen.unit,
            words.document_id,
            words.position,
            lead(words.position, least(min_words, 5) - 1) over reading as last_position,
            chosen.first_position::bigint * 128 + row_number() over reading as number,
            concat_ws(
                ' ', words.word,
                case when min_words > 1 then lead(words.word, 1) over reading end,
                case when min_words > 2 then lead(words.word, 2) over reading end,
                case when min_words > 3 then lead(words.word, 3) over reading end,
                case when min_words > 4 then lead(words.word, 4) over reading end
            ) as seed,
            case when by_passage then hash(labels.work, labels.passage) else 0 end as scope
        from words
        inner join store.listed_spans(spans) as chosen
            on
                words.document_id = chosen.document_id
                and words.position between chosen.first_position and chosen.last_position
        inner join store.labels as labels on chosen.document_id = labels.document_id
        window reading as (
            partition by chosen.unit, words.document_id, chosen.first_position order by words.position, words.part
        )
    ),

    common as (
        select
            *,
            row_number() over (partition by seed, scope, unit order by document_id, number) as repetition
        from seeds
        where last_position is not null and hash(seed, scope) in (
            select hash(everywhere.seed, everywhere.scope) from seeds as everywhere
            group by all
            having min(everywhere.unit) < max(everywhere.unit)
        )
    ),

    matches as (  -- the matches of one run have the same shift and the same island
        select
            a.*,
            b.unit as other_unit,
            b.document_id as other_document_id,
            b.position as other_position,
            b.last_position as other_last_position,
            b.number - a.number as shift,
            a.number - row_number() over (
                partition by a.unit, a.document_id, b.unit, b.document_id, b.number - a.number order by a.number
            ) as island
        from common as a
        inner join common as b on a.seed = b.seed and a.scope = b.scope and a.unit <> b.unit
        where repeats or b.repetition = 1
    ),

    runs as (
        select
            unit,
            document_id,
            min(position) as position,
            max(last_position) as last_position,
            other_unit,
            other_document_id,
            min(other_position) as other_position,
            max(other_last_position) as other_last_position,
            count(*) + min(least(min_words, 5)) - 1 as words,
            regexp_replace(arg_min(seed, number), '[^ ]+$', '')
            || string_agg(string_split(seed, ' ')[-1], ' ' order by number) as text
        from matches
        group by unit, document_id, other_unit, other_document_id, shift, island
    )

    select * from runs
    where words >= min_words;
