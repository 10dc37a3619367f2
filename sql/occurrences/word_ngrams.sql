-- One row per run of n words in a document.
-- @position The token at which it starts.
-- @feature The words, parted by spaces.
-- @censored True if one of them is a censor's substitute.
create macro word_ngrams(n) as table
    with pairs as (  -- lead is much faster than a sliding window, so pairs take this way
        select
            document_id,
            position,
            part,
            word || ' ' || lead(word) over reading as feature,
            kind = 'censored' or lead(kind = 'censored') over reading as censored
        from words
        where n = 2
        window reading as (partition by document_id order by position, part)
    ),

    runs as (
        select
            document_id,
            position,
            part,
            case when count(*) over run = n then string_agg(word, ' ') over run end as feature,
            bool_or(kind = 'censored') over run as censored
        from words
        where n <> 2
        window run as (
            partition by document_id order by position, part
            rows between current row and n - 1 following  -- noqa: PRS
        )
    )

    select * from pairs
    where feature is not null
    union all
    select * from runs
    where feature is not null;
