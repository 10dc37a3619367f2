-- One row per sample (see samples) and feature of a family (see occurrences). These are the numbers that
-- the learners see. Censors' substitutes count towards a sample's length but are no features.
-- @document_id The document, or with whole_works the first document of the work.
-- @sample The sample's number there, from 0.
-- @feature The feature.
-- @count How often it occurs in the sample.
-- @frequency Its count over the number of places at which it could occur.
create macro sample_frequencies(family, size, whole_works := false, document_ids := null, n := 2) as table
    with placed as (
        select
            plan.unit,
            found.pool,
            (plan.preceding_tokens + found.position - 1) * plan.parts // plan.unit_tokens as number,
            case when not found.censored then found.feature end as feature
        from occurrences(family, n := n) as found
        inner join sample_plan(size, whole_works := whole_works, document_ids := document_ids) as plan
            on found.document_id = plan.document_id
    ),

    counted as (
        select
            unit as document_id,
            number as "sample",
            feature,
            count(*) as count,
            count(*) / sum(count(*)) over (partition by unit, number, pool) as frequency
        from placed
        group by unit, number, pool, feature
    )

    select * from counted
    where feature is not null;
