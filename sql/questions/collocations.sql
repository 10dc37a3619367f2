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

    spans as (
        select
            *,
            unnest(range(first_address // 2048 - width, (end_address - 1) // 2048 + width + 1))::integer as position
        from node
    ),

    found as (  -- `distinct` keeps DuckDB from looking up the words of all tokens first
        select distinct spans.*, tokens.form_id
        from spans
        inner join store.tokens as tokens on spans.document_id = tokens.document_id and spans.position = tokens.position
        where not tokens.editorial and tokens.document_id in (select unnest(list(distinct node.document_id)) from node)
    ),

    near as (
        select
            known.word_id,
            known.word,
            count(*) as count,
            count(distinct labels.work) as works,
            any_value(found.note) as note
        from found
        inner join store.words as words on found.form_id = words.form_id
        inner join store.distinct_words as known on words.word = known.word
        inner join store.labels as labels on found.document_id = labels.document_id
        where
            2048 * found.position::bigint + case when words.part > 1 then words.part else 0 end
            not between found.first_address and found.end_address - 1
        group by known.word_id, known.word
    ),

    totals as (  -- as a list, DuckDB expects the neighbours to be few, and hashes them and not the counts
        select word_id, sum(word_count)::bigint as count
        from store.word_counts
        where
            word_count > 0
            and word_id in (select unnest(list(near.word_id)) from near)
            and (in_work is null or document_id in (select own.document_id from documents_of(in_work) as own))
        group by word_id
    )

    select
        near.word as collocate,
        near.count,
        totals.count as collocate_count,
        14 + log2(2 * near.count / (totals.count + (select count(*) from node))) as log_dice,
        near.works,
        near.note
    from near
    inner join totals on near.word_id = totals.word_id
    order by log_dice desc, collocate asc;
