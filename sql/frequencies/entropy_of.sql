-- One row per work and form: H' over the given list of passages, or of document_ids; null means all.
-- H' is 0 if every witness uses the form equally often, and 1 if in each passage only one witness does.
-- Passages with a single witness are left out.
-- @feature The form.
-- @count How often it occurs in those passages, in all witnesses.
-- @h_prime How unevenly the witnesses use it, from 0 to 1.
create macro entropy_of(passages, document_ids := null) as table
    with chosen as (
        select
            document_id,
            work,
            passage,
            witness,
            sum(length) over (partition by work, passage, witness) as version_length,
            count(distinct witness) over (partition by work, passage) as m
        from store.labels
        where
            witness is not null and passage is not null
            and (passages is null or passage in (select unnest(passages::varchar[])))
            and (document_ids is null or document_id in (select unnest(document_ids::bigint[])))
    ),

    versions as (
        select
            chosen.work,
            chosen.passage,
            chosen.m,
            tokens.form as feature,
            count(*) as count,
            count(*) / chosen.version_length as c
        from tokens
        inner join chosen on tokens.document_id = chosen.document_id
        where chosen.m > 1
        group by chosen.work, chosen.passage, chosen.witness, chosen.m, chosen.version_length, tokens.form
    ),

    shares as (
        select
            *,
            c / sum(c) over (partition by work, passage, feature) as share
        from versions
    )

    select  -- the sum over passages of k * H is the sum over versions of -c * log(c / k) / log(m)
        work,
        feature,
        sum(count)::bigint as count,
        round(greatest(0, 1 + sum(c * ln(share) / ln(m)) / sum(c)), 12) as h_prime
    from shares
    group by work, feature;
