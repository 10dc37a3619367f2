-- One row per word that a query may stand for: as typed, in its unified spelling, or as a word of its expansion.
-- Each leads from one state of the term to the next. The states between slots are their numbers, and those inside
-- an expansion are negative. It takes a list of the rows of store.query_words.
-- @sought The word as a pattern for `like`.
-- @state The state that it leaves.
-- @next_state The state that it reaches.
-- @remove How far it is from what was typed: 0, or 5 for a last resort.
-- @is_guess True for a word of one reading of an ambiguous abbreviation.
-- @is_first True for the first word of an expansion, and for a word alone.
create macro store.query_paths(query_words, level) as table
    with typed as materialized (
        select
            *,
            translate(typed[:-2], 'ךםןףץ', 'כמנפצ') || translate(typed[-1], 'כמנפצ', 'ךםןףץ') as mended
        from (select unnest(query_words, recursive := true)) as given  -- noqa: PRS
    ),

    forms_typed as (
        select item, typed, unnest([typed, mended]) as form from typed
    ),

    known as materialized (
        select typed.item, forms.form_id, forms.word, forms.stem
        from store.forms as forms
        inner join forms_typed as typed on forms.form = typed.form
        where forms.read_as is null and level in ('word', 'stem')
        qualify row_number() over (partition by typed.item order by forms.form <> typed.typed) = 1
    ),

    listed as (  -- a form that no text has is looked up as the lexicon would, also behind particles
        select typed.item, arg_min(particles.letters || listed.word, length(particles.letters)) as word
        from forms_typed as typed
        inner join store.particles as particles on starts_with(typed.form, particles.letters)
        inner join store.listed as listed on typed.form[length(particles.letters) + 1:] = listed.form
        where
            typed.item not in (select known.item from known)
            and (particles.letters = '' or length(listed.form) > 3 or regexp_matches(listed.form, '["'']'))
        group by typed.item
    ),

    expansions as (
        select item, 0 as reading, string_split(word, ' ') as words from known
        union all
        select item, 0 as reading, string_split(word, ' ') as words from listed
        union all
        select known.item, readings.reading, list(readings.word order by readings.part) as words
        from known
        inner join store.readings as readings on known.form_id = readings.form_id
        group by all
    ),

    roots as (  -- a weak last radical is ה, and a hollow root has ו
        select
            item,
            translate(typed, '"''', '') as root,
            regexp_replace(root, '^(..+)י$', '\1ה') as weak,
            [root, weak, regexp_replace(root, '^(.)י([^הי])$', '\1ו\2')] as sure,
            regexp_replace(root, '^(..+)[או]$', '\1ה') as unsure
        from typed
    ),

    paths as (
        select item, 0 as reading, [typed] as words, 0 as remove from typed
        where level in ('word', 'form', 'pattern')
        union all
        select item, reading, words, 0 as remove from expansions
        where level = 'word'
        union all
        select item, 0 as reading, [unnest(sure || [unsure])] as words, unnest([0, 0, 0, 3]) as remove from roots
        where level = 'stem'
        union all
        select item, 0 as reading, [stem] as words, 5 as remove from known
        where level = 'stem' and stem is not null
        union all
        select
            item,
            0 as reading,
            [unnest([trim(typed, '-') || '-', '-' || trim(typed, '-')])] as words,
            case when contains(typed, '-') and words[1] <> typed then 5 else 0 end as remove
        from typed
        where level = 'affix'
        union all
        select item, 0 as reading, [regexp_replace('*' || typed || '*', '^\*_|_\*$', '', 'g')] as words, 0 as remove
        from typed
        where level = 'letters'
    ),

    steps as (
        select *, unnest(words) as word, generate_subscripts(words, 1) as part
        from (select distinct * from paths) as paths
    )

    select
        typed.item,
        typed.term,
        typed.slots,
        typed.typed,
        regexp_replace(steps.word, '\*+', '%', 'g') as sought,
        steps.remove,
        steps.reading > 0 as is_guess,
        steps.part = 1 as is_first,
        case when is_first then typed.slot - 1 else -(2048 * typed.item + 16 * reading + part - 1) end as state,
        case when part = len(words) then typed.slot else -(2048 * typed.item + 16 * reading + part) end as next_state
    from steps
    inner join typed on steps.item = typed.item;
