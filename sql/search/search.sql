-- One row per hit of a query, with its text as printed and `width` tokens on each side. Words are a phrase, * is any
-- letters, א|ב is either, and א ~5 ב is within five words. `level` is word, form, stem, affix, letters or pattern.
-- `prefixes` lets any word have particles before it, and `any_spelling` an inner ו or י more or less. `possible`
-- lists the possible hits in place of the sure ones. `in_work` is a work or part, and `among` a list of documents.
create macro search(
    query, level := 'word', prefixes := false, any_spelling := false, possible := false, in_work := null,
    among := 'all', width := 6
) as table
    with places as materialized (
        from search_places(query, level, prefixes, any_spelling, possible, in_work, among)
    ),

    lines as (
        from printed_lines((select list(struct_pack(document_id, position, last_position)) from places), width)
    )

    select
        places.work,
        places.witness,
        places.passage,
        lines.before,
        lines.hit,
        lines.after,
        places.document_id,
        places.position,
        places.last_position,
        places.note
    from places
    inner join lines
        on
            places.document_id = lines.document_id
            and places.position = lines.position
            and places.last_position = lines.last_position
    order by places.work, places.witness, places.ordinal, places.position, places.last_position;
