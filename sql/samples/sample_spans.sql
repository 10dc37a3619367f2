-- One row per sample (see samples) and span of text in it.
-- @sample The sample's number in its text, from 0.
-- @preceding_tokens Tokens of that text before this span.
create macro sample_spans(size, whole_works := false, document_ids := null, spans := null, step := null) as table
    with scaled as (  -- size and step are stretched by unit_tokens / room, so that the samples fill the text
        select
            *,
            size::hugeint * parts as room,
            coalesce(step, size)::hugeint as stride,
            preceding_tokens + last_position - first_position + 1 as running
        from sample_plan(size, whole_works, document_ids, spans)
    ),

    near as (
        select
            *,
            unnest(range(
                greatest(0, ((preceding_tokens - 1) * room // unit_tokens - size) // stride)::bigint,
                (least(running * room // unit_tokens, room - size) // stride + 1)::bigint
            )) as number
        from scaled
    ),

    clipped as (
        select
            *,
            greatest(preceding_tokens, (number * stride * unit_tokens + room - 1) // room) as begins,
            least(running, ((number * stride + size) * unit_tokens + room - 1) // room) as ends
        from near
    )

    select
        unit,
        number as "sample",
        document_id,
        (first_position + begins - preceding_tokens)::integer as first_position,
        (first_position + ends - preceding_tokens - 1)::integer as last_position,
        begins::bigint as preceding_tokens
    from clipped
    where begins < ends;
