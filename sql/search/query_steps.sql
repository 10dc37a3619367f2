-- One row per word of a query's paths and word of the vocabulary that fits it, more or less. A token has 2048
-- addresses: 0 for its start, and 16 times the reading plus the part for each later word of an expansion.
-- @found The word that fits.
-- @entry The address at which it starts in its token.
-- @exit The address after it: 2048 is the next token.
-- @remove 0 if it fits as typed; 1 but for final letters, 2 quotation marks, 3 an inner ו or י, 4 any; 5 otherwise.
-- @doubt 1 if it depends on one reading of an ambiguous abbreviation, 2 if that was read otherwise; else 0.
create macro store.query_steps(query_words, level, prefixes) as table
    with paths as materialized (
        select
            *,
            prefixes and is_first and level in ('word', 'form') and sought[1] <> '%' as takes_prefix,
            case when takes_prefix then '%' else '' end || translate(sought, 'ךםןףץוי"''', 'כמנפצ') as skeleton,
            case
                when is_guess or state < 0 or next_state < 0 or level in ('affix', 'pattern') then 1
                when length(trim(skeleton, '%')) < 2 then 2
                when level = 'stem' or contains(sought, '%') then 3
                else 4
            end as farthest,
            -- A plain letter for a final one is as typed, unless the very spelling is asked for.
            case level
                when 'form' then contains(sought, '%')
                when 'letters' then not regexp_matches(sought, '[ךםןףץ]')
                else true
            end as ignores_finals
        from store.query_paths(query_words, level)
    ),

    readings as materialized (
        select tokens.form_id, readings.* exclude (form_id), tokens.read_as is not null as is_decided
        from store.readings as readings
        inner join store.forms as undecided on readings.form_id = undecided.form_id
        inner join store.forms as tokens on undecided.form = tokens.form
        where level = 'word'
    ),

    vocabulary as (  -- part 0 is the whole token
        select form_id, 0 as reading, 0 as part, form as text, 0 as remove from store.forms
        where level in ('form', 'letters') or (level = 'word' and form <> word)
        union all
        select form_id, 0 as reading, 0 as part, coalesce(stem, form) as text, 5 * (stem is null)::integer as remove
        from store.forms
        where level = 'stem'
        union all
        select form_id, 0 as reading, part, word as text, 0 as remove from store.words
        where level = 'word'
        union all
        select form_id, reading, part, word as text, 0 as remove from readings
        union all
        select form_id, 0 as reading, part, unnest([prefix, suffix]) as text, 0 as remove from store.words
        where level = 'affix'
        union all
        select
            form_id,
            0 as reading,
            part,
            case when kind = 'function' then word else concat(trim(prefix, '-'), '…', trim(suffix, '-')) end as text,
            0 as remove
        from store.words
        where level = 'pattern'
    ),

    fixed as (  -- the letters that no spelling changes
        select distinct '%' || regexp_replace(translate(skeleton, 'כמנפצ%', ''), '.', '\0%', 'g') as letters
        from paths
    ),

    likely as (  -- a skeleton is slow to make, so only these words get one
        select vocabulary.*, translate(text, 'ךםןףץוי"''', 'כמנפצ') as skeleton
        from vocabulary
        semi join fixed on vocabulary.text like fixed.letters
    ),

    near as (
        select
            paths.*,
            vocabulary.* exclude (remove),
            greatest(paths.remove, vocabulary.remove) as least_remove,
            vocabulary.text[length(particles.letters) + 1:] as base
        from likely as vocabulary
        inner join paths on vocabulary.skeleton like paths.skeleton
        inner join store.particles as particles
            on
                particles.letters = ''
                or (paths.takes_prefix and starts_with(vocabulary.text, particles.letters))
    ),

    measured as (
        select
            *,
            list_transform([base, sought], lambda each: translate(each, 'ךםןףץ"''', 'כמנפצ')) as bare,  -- noqa: PRS
            list_transform(
                bare, lambda each: each[1] || translate(each[2:-2], 'וי', '') || each[greatest(length(each), 2):]
            ) as defective,
            case
                when base like sought then 0
                when translate(base, 'ךםןףץ', 'כמנפצ') like translate(sought, 'ךםןףץ', 'כמנפצ')
                    then (not ignores_finals)::integer
                when bare[1] like bare[2] then 2
                when defective[1] like defective[2] then 3
                when translate(bare[1], 'וי', '') like translate(bare[2], 'וי', '') then 4
            end as distance
        from near
    ),

    ends as (
        select form_id, 0 as reading, max(part) as last_part, false as is_decided from store.words
        where part > 1
        group by all
        union all
        select form_id, reading, max(part) as last_part, is_decided from readings
        group by all
    )

    select
        item,
        term,
        slots,
        typed,
        state,
        next_state,
        measured.form_id,
        case when part <= 1 then 0 else 16 * measured.reading + part end as entry,
        case when part between 1 and ends.last_part - 1 then 16 * measured.reading + part + 1 else 2048 end as exit,
        case when ends.is_decided then 2 else (is_guess or measured.reading > 0)::integer end as doubt,
        min(greatest(least_remove, distance)) as remove,
        arg_min(base, distance) as found
    from measured
    left join ends on measured.form_id = ends.form_id and measured.reading = ends.reading
    where distance <= farthest and not (is_guess and measured.reading > 0)
    group by all;
