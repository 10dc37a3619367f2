-- One row per place at which a feature of a family could occur. A family is a relation of the schema families,
-- with hyphens in its name; n is the length of the runs of one whose name ends in ngrams.
-- @feature The feature that occurs there; null if none does.
-- @pool A feature's frequency is its share of the rows with the same pool.
-- @censored True if a censor's substitute is involved.
create macro occurrences(family, n := 2) as table
    select document_id, position, feature, pool, censored
    from
        query(concat(
            'from families.', replace(family, '-', '_'), case when family like '%ngrams' then '(' || n || ')' end
        ));
