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
    ),

    found as (  -- `distinct` keeps DuckDB from looking up the forms of all tokens first
        select distinct around.*, tokens.form_id
        from around
        inner join store.tokens as tokens on around.document_id = tokens.document_id and around.place = tokens.position
        where tokens.document_id in (select unnest(list(distinct places.document_id)) from places)
    )

    select
        document_id,
        work,
        witness,
        passage,
        position,
        coalesce(string_agg(form, ' ' order by place) filter (where place < position), '') as before,
        string_agg(form, ' ' order by place) filter (where place between position and last_position) as hit,
        coalesce(string_agg(form, ' ' order by place) filter (where place > last_position), '') as after,
        note
    from found
    inner join store.forms as forms on found.form_id = forms.form_id
    group by document_id, work, witness, passage, ordinal, position, last_position, note
    order by work, witness, ordinal, position, last_position;
