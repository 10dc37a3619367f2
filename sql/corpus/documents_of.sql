-- One row per document of a work, or of its part WORK@FROM..TO. Both ends are included, and either may be left
-- off; WORK@PASSAGE is that one. An end is a passage, or a division of passages: 4.1 stands for 4.1.1, 4.1.2 and so
-- on. A witness that lacks an end has the passages that the other witnesses have between the two.
create macro documents_of(work_name) as table
    with given as (
        select work_name::varchar as name
    ),

    asked as (  -- a work's own name may have an @ in it
        select
            given.name,
            arg_max(labels.work, length(labels.work)) as title,
            given.name[length(title) + 2:] as part,
            trim(split_part(part, '..', 1)) as opening,
            trim(split_part(part, '..', -1)) as closing
        from given
        left join store.labels as labels on starts_with(given.name || '@', labels.work || '@')
        group by given.name
    ),

    marked as (  -- passages are compared in lower case, with a point after each of their divisions
        select
            labels.*,
            list_transform(
                [labels.passage, asked.opening, asked.closing],
                lambda typed: regexp_replace(lower(translate(typed, '״׳', '"''')) || '.', '[.,:/ ]+', '.', 'g')  -- noqa
            ) as keys,
            asked.opening = '' or starts_with(keys[1], keys[2]) as opens,
            asked.closing = '' or starts_with(keys[1], keys[3]) as closes
        from store.labels as labels
        inner join asked on labels.work = asked.title
    ),

    bounds as (
        select
            witness,
            min(ordinal) filter (where opens) as first_ordinal,
            max(ordinal) filter (where closes) as last_ordinal,
            max(ordinal) filter (where opens) - first_ordinal >= count(*) filter (where opens)
            or last_ordinal - min(ordinal) filter (where closes) >= count(*) filter (where closes) as is_ambiguous
        from marked
        group by witness
    ),

    placed as (
        select
            marked.*,
            marked.ordinal between bounds.first_ordinal and bounds.last_ordinal as inside,
            bounds.first_ordinal + bounds.last_ordinal is null as lacks_an_end
        from marked
        inner join bounds on marked.witness is not distinct from bounds.witness
    ),

    covered as (
        select passage from placed
        where inside
    ),

    checked as (
        select
            case
                when not coalesce(contains(name, '@'), false) then true
                when title is null then error(concat('There is no work ''', split_part(name, '@', 1), '''.'))
                when (select bool_or(is_ambiguous) from bounds)
                    then error(concat('''', name, ''' is ambiguous: the work has such a passage in several places.'))
                when bool_or(inside) then true
                else error(concat('There is no part ''', name, '''. ', coalesce(
                    'Name two of its passages in their order, which is from '''
                    || arg_min(passage, ordinal) || ''' to ''' || arg_max(passage, ordinal) || '''.',
                    'The work is not divided into passages.'
                )))
            end as is_sound
        from asked
        left join placed on true
        group by name, title
    )

    select document_id, work, witness, passage, ordinal, length
    from checked
    left join placed on inside or (lacks_an_end and passage in (select passage from covered))
    where case when is_sound then document_id is not null else false end;
