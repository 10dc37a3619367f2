-- One row per hit of a query, without its text: the quick way to count. The arguments are those of `search`; with
-- `possible := null` it has the sure hits and the possible ones.
-- @position Its first token.
-- @last_position Its last token.
-- @possible True if it depends on one reading of an abbreviation that was left as written or, where there is no other
--   hit, of one that was read otherwise.
create macro search_places(
    query, level := 'word', prefixes := false, any_spelling := false, possible := false, in_work := null, among := 'all'
) as table
    with wanted as (
        select possible::boolean as is_possible
    )

    select
        hits.document_id,
        labels.work,
        labels.witness,
        labels.passage,
        labels.ordinal,
        (hits.first_address // 2048)::integer as position,
        ((hits.end_address - 1) // 2048)::integer as last_position,
        hits.editorial,
        hits.possible,
        hits.note
    from store.query_hits(query, level, prefixes, any_spelling, in_work, among) as hits
    inner join store.labels as labels on hits.document_id = labels.document_id
    where hits.possible = coalesce((select wanted.is_possible from wanted), hits.possible);
