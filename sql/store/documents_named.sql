-- One row per document of a work or part, as in documents_of; none for an unknown work.
create macro store.documents_named(work_name) as table
    with given as (
        select work_name::varchar as name
    ),

    titles as (
        select distinct work from store.labels
    ),

    asked as (  -- a work's own name may have an @ in it, and either kind of geresh
        select
            given.name,
            arg_max(labels.work, (length(labels.work), starts_with(given.name, labels.work), labels.work)) as title,
            string_split(regexp_replace(given.name[length(title) + 2:], '\p{Cf}', '', 'g'), '..') as ends,
            trim(ends[1]) as opening,
            trim(ends[-1]) as closing
        from given
        left join titles as labels
            on starts_with(translate(given.name, '״׳', '"''') || '@', translate(labels.work, '״׳', '"''') || '@')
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

    sided as (  -- null in a witness that lacks the end
        select
            *,
            ordinal >= min(ordinal) filter (where opens) over copy as after_opening,
            ordinal <= max(ordinal) filter (where closes) over copy as before_closing,
            (opens and ordinal - min(ordinal) filter (where opens) over copy >= countif(opens) over copy)
            or (closes and max(ordinal) filter (where closes) over copy - ordinal >= countif(closes) over copy)
                as is_ambiguous
        from marked
        window copy as (partition by witness)
    ),

    borrowed as (
        select
            *,
            coalesce(after_opening, bool_and(after_opening) over place and passage is not null) as is_after,
            coalesce(before_closing, bool_and(before_closing) over place and passage is not null) as is_before
        from sided
        window place as (partition by passage)
    ),

    placed as (
        select
            *,
            ordinal between min(ordinal) filter (where is_after) over copy
            and max(ordinal) filter (where is_before) over copy as inside
        from borrowed
        window copy as (partition by witness)
    ),

    checked as (
        select
            case
                when length(name) = length(title) or title is null then true
                when bool_or(is_ambiguous)
                    then error(concat('''', name, ''' is ambiguous: the work has such a passage in several places.'))
                when bool_or(inside and len(ends) <= 2 and opening || closing <> '') then true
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
    left join placed on inside
    where case when is_sound then document_id is not null end;
