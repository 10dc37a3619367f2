-- One row per document of a work, or of its part WORK@FROM..TO. Both ends are included, and either may be left
-- off; WORK@PASSAGE is that one. An end is a passage, or a division of passages: 4.1 stands for 4.1.1, 4.1.2 and so
-- on. A witness that lacks an end goes as far as the other witnesses show its passages to lie inside. An unknown
-- work is an error.
create macro documents_of(work_name) as table
    with found as materialized (
        from store.documents_named(work_name)
    ),

    unknown as (
        from
            store.known_name(
                (select split_part(work_name::varchar, '@', 1) where not exists (from found)),
                'work',
                (select list(work) from works)
            )
    )

    select document_id, work, witness, passage, ordinal, length
    from unknown
    left join found on true
    where coalesce(unknown.name, found.work) is not null;
