-- One row, if a name is null or among the known ones; else an error with the nearest of those.
-- @name The name.
create macro store.known_name(given, noun, known) as table
    with asked as (
        select given::varchar as name, list_sort(list_distinct(known::varchar[])) as names
    ),

    nearest as (
        select list(each order by likeness desc, each asc)[:4] as near
        from (
            select
                unnest(names) as each,
                greatest(
                    1 - levenshtein(lower(each), lower(name)) / greatest(strlen(each), strlen(name)),
                    0.7 * (name <> '' and contains(lower(each), lower(trim(name))))::integer
                ) as likeness
            from asked
            where not list_contains(names, name)
        ) as others
        where likeness >= 0.6
    )

    select
        case
            when asked.name is null or list_contains(asked.names, asked.name) then asked.name
            else error(concat('There is no ', noun, ' ''', asked.name, '''. ', coalesce(
                'Did you mean ''' || array_to_string(nearest.near, ''' or ''') || '''?',
                'Choose from: ' || nullif(array_to_string(asked.names[:12], ', '), '')
                || case when len(asked.names) > 12 then ', ...' else '.' end,
                'There are none yet.'
            )))
        end as name
    from asked
    cross join nearest;
