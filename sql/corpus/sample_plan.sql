-- One row per document: how it is cut into equal samples of about `size` tokens. With whole_works, the
-- documents of a work and witness run on into each other; otherwise each is cut by itself.
-- @unit The first document of the text that is cut.
-- @preceding_tokens Tokens of that text before this document.
-- @unit_tokens Tokens of that text.
-- @parts Number of samples of that text.
create macro sample_plan(size, whole_works := false, document_ids := null) as table
    with chosen as (
        select
            document_id,
            work,
            witness,
            ordinal,
            length,
            case when not whole_works then document_id end as alone
        from store.labels
        where length > 0 and (document_ids is null or document_id in (select unnest(document_ids::bigint[])))
    ),

    placed as (
        select
            document_id,
            length,
            first_value(document_id) over (partition by work, witness, alone order by ordinal) as unit,
            (sum(length) over (partition by work, witness, alone order by ordinal))::bigint as running,
            (sum(length) over (partition by work, witness, alone))::bigint as unit_tokens
        from chosen
    )

    select
        document_id,
        unit,
        running - length as preceding_tokens,
        unit_tokens,
        greatest(1, (2 * unit_tokens + size) // (2 * size)) as parts
    from placed;
