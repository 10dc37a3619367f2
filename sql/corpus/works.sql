-- One row per work.
-- @author Its author or authors; null if unknown.
-- @witnesses Number of named manuscripts or editions.
-- @documents Number of documents.
-- @words Number of words as written, in all witnesses together.
create view works as
select
    work,
    string_agg(distinct author, ', ' order by author) as author,
    count(distinct witness) as witnesses,
    count(*) as documents,
    sum(length)::bigint as words
from store.labels
group by work;
