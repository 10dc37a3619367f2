-- One row per word that stands within `width` tokens of a hit of a query, in the whole corpus or in one work or part.
-- @collocate The neighbouring word.
-- @count How often it stands that near.
-- @collocate_count How often it occurs at all.
-- @log_dice Rychly's logDice: 14 if the two always occur together, one less for each halving.
-- @works In how many works it stands that near. With one, it may be that book's habit.
create macro collocations(term, width := 3, in_work := null) as table
    with node as materialized (
        from store.query_hits(term, 'word', false, false, in_work, 'all')
        where not possible and not editorial
    ),

    totals as (
        select
            word,
            count(*) as count
        from words
        where in_work is null or document_id in (select own.document_id from documents_of(in_work) as own)
        group by word
    ),

    spans as (
        select
            *,
            unnest(range(first_address // 2048 - width, (end_address - 1) // 2048 + width + 1))::integer as position
        from node
    ),

    near as (
        select
            words.word,
            count(*) as count,
            count(distinct labels.work) as works,
            any_value(spans.note) as note
        from words
        inner join spans on words.document_id = spans.document_id and words.position = spans.position
        inner join store.labels as labels on words.document_id = labels.document_id
        where
            2048 * words.position::bigint + case when words.part > 1 then words.part else 0 end
            not between spans.first_address and spans.end_address - 1
        group by words.word
    )

    select
        near.word as collocate,
        near.count,
        totals.count as collocate_count,
        14 + log2(2 * near.count / (totals.count + (select count(*) from node))) as log_dice,
        near.works,
        near.note
    from near
    inner join totals on near.word = totals.word
    order by log_dice desc, collocate asc;
