-- What the frequencies are: one row per document and feature of a family, counted from its occurrences.
-- @feature The feature.
-- @count How often it occurs in the document.
-- @frequency Its count over the number of places at which it could occur.
create macro store.recount(family, n := 2) as table
    with counted as (
        select
            document_id,
            feature,
            count(*) as count,
            count(*) / sum(count(*)) over (partition by document_id, pool) as frequency
        from occurrences(family, n := n)
        group by document_id, pool, feature
    )

    select * from counted
    where feature is not null;
