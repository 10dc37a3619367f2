-- One row per word of a query, as the tokeniser reads it. A query is terms parted by ~N; a term is a phrase; and
-- each of its slots has one word, or several parted by |.
-- @item The word's place in the query.
-- @term Its term, from 1.
-- @gap How near its term must stand to the one before.
-- @slot Its place in the phrase, from 1.
-- @slots The length of the phrase.
-- @typed The word, without points.
create macro store.query_words(query, level) as table
    with rules as (
        select list([pattern, replacement] order by step) as steps from store.query_rules
    ),

    cleaned as (
        select
            list_reduce(  -- noqa: PRS
                list_prepend([left(coalesce(query::varchar, ''), 5000)], steps),
                lambda text, rule: [regexp_replace(text[1], rule[1], rule[2], 'g')]
            )[1] as text,
            case
                when level is null or level not in ('word', 'form', 'stem', 'affix', 'letters', 'pattern')
                    then error('The level of a search is word, form, stem, affix, letters or pattern.')
                when steps is null then error('The texts are not ready for a search. Ingest some, or refresh.')
                when length(query) > 5000 then error('A query has at most 100 words.')
                when level <> 'stem' then text
                else regexp_replace(  -- a root is typed כ.ת.ב, כ-ת-ב or כ ת ב
                    regexp_replace(text, '([א-ת])[.-]([א-ת])[.-]([א-ת])(?:[.-]([א-ת]))?', '\1\2\3\4', 'g'),
                    '(^|[^א-ת])([א-ת])[. ]+([א-ת])[. ]+([א-ת])($|[^א-ת])', '\1\2\3\4\5', 'g'
                )
            end as line
        from rules
    ),

    split as (
        select
            regexp_extract_all(
                line,
                '~ ?[0-9]+|[0-9]+~|[~|]|' || case level
                    when 'affix' then '-?[א-ת*]+-?'
                    when 'letters' then '_?["'']*[א-ת*][א-ת*"'']*_?|_?["'']_?'
                    when 'pattern' then '[א-ת…]+(?:["''][א-ת]+)*''?'
                    else '[א-ת*]+(?:["''][א-ת*]+)*''?'
                end
            ) as items,
            array_to_string(list_transform(items, lambda each: case
                when each = '~' then '?' when contains(each, '~') then '~' when each = '|' then '|' else 'w'
            end), '') as shape
        from cleaned
    ),

    checked as (
        select
            case
                when not contains(coalesce(shape, ''), 'w') then error('The query has no Hebrew word.')
                when not regexp_full_match(shape, 'w([|~]?w)*')
                    then error('Put | and ~ between two words, and a number after ~, as in א|ב or א ~5 ב.')
                when len(items) > 100 then error('A query has at most 100 words.')
                else items
            end as items
        from split
    ),

    items as (
        select
            unnest(items) as typed,
            generate_subscripts(items, 1) as item
        from checked
    ),

    terms as (
        select
            *,
            1 + countif(contains(typed, '~')) over (order by item) as term,
            not regexp_matches(typed, '[~|]') as is_word,
            is_word and coalesce(lag(typed) over (order by item), '') <> '|' as opens_slot
        from items
    )

    select
        item,
        term::integer as term,
        max(case
            when not contains(typed, '~') then null
            when try_cast(trim(typed, '~ ') as integer) between 1 and 100 then trim(typed, '~ ')::integer
            else error('The number after ~ is from 1 to 100.')
        end) over (partition by term) as gap,
        (countif(opens_slot) over (partition by term order by item))::integer as slot,
        (countif(opens_slot) over (partition by term))::integer as slots,
        typed
    from terms
    qualify is_word;
