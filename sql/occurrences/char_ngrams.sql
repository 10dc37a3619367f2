-- One row per run of n letters in a word. An underscore stands for each end of the word.
-- @feature The letters.
-- @censored True if the word is a censor's substitute.
create macro char_ngrams(n) as table
    with starts as (
        select
            document_id,
            position,
            '_' || word || '_' as padded,
            kind = 'censored' as censored,
            unnest(range(1, length(word) + 4 - n)) as begins
        from words
    )

    select
        document_id,
        position,
        substring(padded, begins, n) as feature,
        censored
    from starts;
