-- One row per pair of files of which one has much of the other's text, as estimated from their sketches. Two
-- editions that share 89% of their forms share 56% of their runs of five.
-- @shorter The file with fewer words.
-- @longer The other.
-- @of_shorter The share of the shorter file's runs that the longer has: 0.4 or more.
-- @of_longer The share of the longer file's runs that the shorter has.
create view store.overlapping as
with files as (  -- a sketch has every run of its file up to its highest
    select source_id, max(shingle) as highest, list(shingle) as shingles
    from store.sketches
    group by source_id
),

sizes as (
    select source_id, sum(length) as words
    from store.sections
    group by source_id
),

telling as (  -- a run that very many files have is a formula
    select sketches.source_id, sketches.shingle, sizes.words
    from store.sketches as sketches
    inner join sizes on sketches.source_id = sizes.source_id
    qualify count(*) over (partition by sketches.shingle) between 2 and 100
),

shared as (
    select short.source_id as shorter, long.source_id as longer, count(*) as runs
    from telling as short
    inner join telling as long on short.shingle = long.shingle
    where (short.words, short.source_id) < (long.words, long.source_id)
    group by all
    having count(*) >= 3
)

select
    shared.shorter,
    shared.longer,
    shared.runs / len([each for each in short.shingles if each <= long.highest]) as of_shorter,  -- noqa: PRS
    shared.runs / len([each for each in long.shingles if each <= short.highest]) as of_longer  -- noqa: PRS
from shared
inner join files as short on shared.shorter = short.source_id
inner join files as long on shared.longer = long.source_id
where of_shorter >= 0.4;
