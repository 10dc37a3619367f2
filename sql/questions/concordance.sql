-- One row per hit of `search`, with forms in place of the printed text: without points, to be grouped and counted.
-- @before The tokens before it.
-- @hit Its tokens.
-- @after The tokens after it.
create macro concordance(term, level := 'word', width := 6, prefixes := false) as table
    with places as materialized (
        from search_places(term, level, prefixes)
    ),

    around as (
        select *, unnest(range(position - width, last_position + width + 1))::integer as place
        from places
    )

    select
        around.document_id,
        work,
        witness,
        passage,
        around.position,
        coalesce(string_agg(form, ' ' order by place) filter (where place < around.position), '') as before,
        string_agg(form, ' ' order by place) filter (where place between around.position and last_position) as hit,
        coalesce(string_agg(form, ' ' order by place) filter (where place > last_position), '') as after,
        note
    from around
    inner join tokens on around.document_id = tokens.document_id and around.place = tokens.position
    group by around.document_id, work, witness, passage, ordinal, around.position, last_position, note
    order by work, witness, ordinal, around.position, last_position;
