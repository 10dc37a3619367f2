-- One row per sample of about `size` tokens. A long document is cut into equal samples and a short one is
-- one sample. With whole_works := true, the documents of each work and witness are joined first.
-- @document_id The document, or with whole_works the first document of the work.
-- @sample The sample's number there, from 0.
-- @first_position Its first token, counted from the start of that document.
-- @length Number of tokens.
create macro samples(size, whole_works := false, document_ids := null) as table
    with numbered as (
        select
            unit,
            unit_tokens,
            parts,
            unnest(range(parts)) as number
        from sample_plan(size, whole_works := whole_works, document_ids := document_ids)
        where document_id = unit
    ),

    bounded as (
        select
            unit,
            number,
            (number * unit_tokens + parts - 1) // parts as begins,
            ((number + 1) * unit_tokens + parts - 1) // parts as ends
        from numbered
    )

    select
        unit as document_id,
        number as "sample",
        begins + 1 as first_position,
        ends - begins as length
    from bounded;
