-- One row per feature: how strongly it marks the documents whose `label` (a column of documents) is `target`
-- against those where it is `reference`, or against all other labelled ones if that is null. A work may be a part.
-- @feature The feature.
-- @target_count Its count in the target group.
-- @reference_count Its count in the reference group.
-- @log_likelihood Dunning's G2; negative if the reference group uses it more.
-- @log_ratio Binary logarithm of the ratio of its two frequencies; a count of 0 is taken as 0.5.
-- @target_works In how many works of the target group it occurs. With one of many, it is that book's habit.
-- @reference_works In how many works of the reference group it occurs.
-- @all_target_works How many works the target group has.
-- @all_reference_works How many the reference group has.
create macro keyness(label, target, reference := null, family := 'words') as table
    with named as (
        select document_id, target::varchar as value
        from documents_of(case when label = 'work' then target::varchar end)
        union all
        select document_id, reference::varchar as value
        from documents_of(case when label = 'work' then reference::varchar end)
    ),

    groups as (
        select labels.document_id, labels.work, coalesce(named.value, struct_extract(labels, label)::varchar) as value
        from store.labels as labels
        left join named on labels.document_id = named.document_id
    ),

    checked as (
        select
            case
                when (select count(*) > count(distinct document_id) from named)
                    then error('The target and the reference overlap. A text cannot be set against itself.')
                when own.name is not null and (select count(distinct value) < 2 from groups)
                    then error(concat('No other ', label, ' is there to set against ', own.name, '.'))
                else concat(own.name, other.name)
            end as names
        from store.known_name(target, label, (select list(distinct value) from groups)) as own
        cross join store.known_name(reference, label, (select list(distinct value) from groups)) as other
    ),

    sides as materialized (
        select
            document_id,
            work,
            value = target::varchar as is_target
        from checked
        left join groups on value = target::varchar or value = coalesce(reference::varchar, value)
        where names is not null
    ),

    found as (
        select document_id, feature, count from word_frequencies
        where family = 'words'
        union all
        select document_id, feature, 1 as count from occurrences(family)
        where family <> 'words'
    ),

    counts as (
        select
            found.feature,
            sum(found.count * sides.is_target::integer)::bigint as a,
            sum(found.count * (not sides.is_target)::integer)::bigint as b,
            count(distinct sides.work) filter (where sides.is_target) as target_works,
            count(distinct sides.work) filter (where not sides.is_target) as reference_works
        from found
        inner join sides on found.document_id = sides.document_id
        group by found.feature
    ),

    totals as (
        select
            *,
            sum(a) over () as all_a,
            sum(b) over () as all_b,
            (a + b) / sum(a + b) over () as pooled
        from counts
    )

    select
        feature,
        a as target_count,
        b as reference_count,
        sign(a / all_a - b / all_b) * 2 * (
            case when a > 0 then a * ln(a / (all_a * pooled)) else 0 end
            + case when b > 0 then b * ln(b / (all_b * pooled)) else 0 end
        ) as log_likelihood,
        log2((greatest(a, 0.5) / all_a) / (greatest(b, 0.5) / all_b)) as log_ratio,
        target_works,
        reference_works,
        (select count(distinct work) from sides where is_target) as all_target_works,
        (select count(distinct work) from sides where not is_target) as all_reference_works
    from totals
    where feature is not null and all_a > 0 and all_b > 0
    order by log_likelihood desc, feature asc;
