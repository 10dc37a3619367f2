-- One row per word that stands within `width` tokens of a word, in the whole corpus or in one work or part.
-- @collocate The neighbouring word.
-- @count How often it stands that near.
-- @collocate_count How often it occurs at all.
-- @log_dice Rychly's logDice: 14 if the two always occur together, one less for each halving.
create macro collocations(term, width := 3, in_work := null) as table
    with node as (  -- the word may be typed in any of its spellings
        select coalesce(max(word), term) as word from store.forms
        where form = term and read_as is null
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
            scope.document_id,
            scope.position as node_position,
            scope.part as node_part,
            unnest(range(scope.position - width, scope.position + width + 1))::integer as position
        from scope
        inner join node on scope.word = node.word
    ),

    near as (
        select
            scope.word,
            count(*) as count
        from scope
        inner join spans on scope.document_id = spans.document_id and scope.position = spans.position
        where scope.position <> spans.node_position or scope.part <> spans.node_part
        group by scope.word
    )

    select
        near.word as collocate,
        near.count,
        totals.count as collocate_count,
        14 + log2(2 * near.count / (totals.count + own.count)) as log_dice
    from near
    inner join totals on near.word = totals.word
    cross join node
    inner join totals as own on node.word = own.word
    order by log_dice desc, collocate asc;
