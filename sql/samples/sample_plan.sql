-- One row per span, which is a run of tokens in one document: where it lies in the text that is cut into samples
-- of about `size` tokens. Each document is a text, or with whole_works each work and witness. Or else `spans`
-- lists them as {unit, document_id, first_position, last_position}, and the spans of one unit are a text.
-- @unit The first document of the text that is cut.
-- @preceding_tokens Tokens of that text before this span.
-- @unit_tokens Tokens of that text.
-- @parts Number of samples of that text, if they do not overlap.
-- @first_position The span's first token in its document.
-- @last_position Its last.
create macro sample_plan(size, whole_works := false, document_ids := null, spans := null) as table
    with chosen as (
        select
            first(document_id) over (
                partition by work, witness, case when not whole_works then document_id end order by ordinal
            ) as unit,
            document_id,
            1 as first_position,
            length as last_position
        from store.labels
        where
            spans is null and length > 0
            and (document_ids is null or document_id in (select unnest(document_ids::bigint[])))
        union all
        select * from store.listed_spans(spans)
    ),

    placed as (
        select
            chosen.*,
            last_position - first_position + 1 as tokens,
            (sum(tokens) over (partition by unit order by work, witness, ordinal, first_position))::bigint as running,
            (sum(tokens) over (partition by unit))::bigint as unit_tokens
        from chosen
        inner join store.labels as labels on chosen.document_id = labels.document_id
    )

    select
        document_id,
        unit,
        running - tokens as preceding_tokens,
        unit_tokens,
        greatest(1, (2 * unit_tokens + size) // (2 * size)) as parts,
        first_position,
        last_position
    from placed;
