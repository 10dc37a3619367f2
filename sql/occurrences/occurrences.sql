-- One row per place at which a feature of the family could occur. The families are forms, words,
-- function-words, affixes, stems, variants, word-ngrams and char-ngrams; n is the length of an n-gram.
-- @feature The feature that occurs there; null if none does.
-- @pool A feature's frequency is its share of the rows with the same pool.
-- @censored True if a censor's substitute is involved.
create macro occurrences(family, n := 2) as table
    select
        document_id,
        position,
        form as feature,
        '' as pool,
        false as censored
    from tokens
    where family = 'forms'
    union all
    select
        document_id,
        position,
        word as feature,
        '' as pool,
        kind = 'censored' as censored
    from words
    where family = 'words'
    union all
    select
        document_id,
        position,
        case
            when kind in ('function', 'other') and not contains(word, '"') and not contains(word, '''') then word
        end as feature,
        '' as pool,
        kind = 'censored' as censored
    from words
    where family = 'function-words'
    union all
    select
        document_id,
        position,
        unnest([prefix, suffix]) as feature,
        unnest(['prefix', 'suffix']) as pool,
        kind = 'censored' as censored
    from words
    where family = 'affixes'
    union all
    select
        document_id,
        position,
        stem as feature,
        '' as pool,
        censored
    from stems
    where family = 'stems'
    union all
    select
        document_id,
        position,
        form as feature,
        word as pool,
        false as censored
    from variants
    where family = 'variants'
    union all
    select
        document_id,
        position,
        feature,
        '' as pool,
        censored
    from word_ngrams(n)
    where family = 'word-ngrams'
    union all
    select
        document_id,
        position,
        feature,
        '' as pool,
        censored
    from char_ngrams(n)
    where family = 'char-ngrams';
