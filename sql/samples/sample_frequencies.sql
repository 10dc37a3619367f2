-- One row per sample (see samples) and feature of a family. Censors' substitutes count towards a sample's length
-- but are no features. A run of words belongs to the sample in which it starts. `among` may repeat the documents'
-- ids as a constant list: then runs of words are formed in those alone, which is quicker in a large warehouse.
-- @document_id The first document of the text that was cut.
-- @sample The sample's number there, from 0.
-- @feature The feature.
-- @count How often it occurs in the sample.
-- @frequency Its count over the number of places at which it could occur.
create macro sample_frequencies(
    family, size, whole_works := false, document_ids := null, n := 2, spans := null, step := null, among := null
) as table
    with buckets as (  -- a token is held against the spans near it, and not against all of its document
        select *, unnest(range(first_position // 64, last_position // 64 + 1))::integer as bucket
        from sample_spans(size, whole_works, document_ids, spans, step)
    ),

    placed as (
        select unit, "sample", pool, case when not censored then feature end as feature
        from occurrences(family, n := n) as found
        inner join buckets
            on
                found.document_id = buckets.document_id
                and found.position // 64 = buckets.bucket
                and found.position between buckets.first_position and buckets.last_position
        where among is null or list_contains(among, found.document_id)
    ),

    counted as (
        select
            unit as document_id,
            "sample",
            feature,
            count(*) as count,
            count(*) / sum(count(*)) over (partition by unit, "sample", pool) as frequency
        from placed
        group by unit, "sample", pool, feature
    )

    select * from counted
    where feature is not null;
