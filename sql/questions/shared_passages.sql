-- One row per run of at least `min_words` words that two works, or parts of works, share word for word, spelling
-- and abbreviations aside. The study `parallels` also finds those with words added, dropped or changed.
-- @document_id The document in the first work.
-- @passage Its passage.
-- @position The token at which the run starts there.
-- @other_document_id The document in the second.
-- @other_passage Its passage.
-- @other_position The token at which the run starts there.
-- @words Its length in words.
-- @text Its words.
create macro shared_passages(first_work, second_work, min_words := 8) as table
    with sides as (
        select 1 as side, document_id, passage from documents_of(first_work)
        union all
        select 2 as side, document_id, passage from documents_of(second_work)
    ),

    seeds as (  -- the next five words, or min_words if that is less
        select
            sides.*,
            words.position,
            row_number() over reading as number,
            lead(words.position, least(min_words, 5) - 1) over reading is not null as is_whole,
            concat_ws(
                ' ', words.word,
                case when min_words > 1 then lead(words.word, 1) over reading end,
                case when min_words > 2 then lead(words.word, 2) over reading end,
                case when min_words > 3 then lead(words.word, 3) over reading end,
                case when min_words > 4 then lead(words.word, 4) over reading end
            ) as seed
        from words
        inner join sides on words.document_id = sides.document_id
        window reading as (partition by sides.side, words.document_id order by words.position, words.part)
    ),

    matches as (  -- the matches of one run have the same shift and the same island
        select
            a.*,
            b.document_id as other_document_id,
            b.passage as other_passage,
            b.position as other_position,
            b.number - a.number as shift,
            a.number - row_number() over (
                partition by a.document_id, b.document_id, b.number - a.number order by a.number
            ) as island
        from seeds as a
        inner join seeds as b on a.seed = b.seed and (a.document_id, a.number) <> (b.document_id, b.number)
        where a.side = 1 and b.side = 2 and a.is_whole
    ),

    runs as (
        select
            document_id,
            passage,
            min(position) as position,
            other_document_id,
            other_passage,
            min(other_position) as other_position,
            count(*) + min(least(min_words, 5)) - 1 as words,
            regexp_replace(arg_min(seed, number), '[^ ]+$', '')
            || string_agg(string_split(seed, ' ')[-1], ' ' order by number) as text
        from matches
        group by document_id, passage, other_document_id, other_passage, shift, island
    )

    select * from runs
    where words >= min_words
    order by words desc, document_id asc, position asc, other_document_id asc, other_position asc;
