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

    scope as not materialized (
        select
            document_id,
            position,
            part,
            word
        from words
        where in_work is null or document_id in (select own.document_id from documents_of(in_work) as own)
    ),

    totals as (
        select
            word,
            count(*) as count
        from scope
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
            scope.word,
            count(*) as count,
            count(distinct labels.work) as works,
            any_value(spans.note) as note
        from scope
        inner join spans on scope.document_id = spans.document_id and scope.position = spans.position
        inner join store.labels as labels on scope.document_id = labels.document_id
        where
            2048 * scope.position::bigint + case when scope.part > 1 then scope.part else 0 end
            not between spans.first_address and spans.end_address - 1
        group by scope.word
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
