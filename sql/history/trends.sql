-- One row per run, query and value of the label that its rate was grouped by.
-- @run_id The run (see runs).
-- @value The label's value, or a range of them.
-- @works How many works have it.
-- @works_with_hits How many of those have a hit.
-- @words Their length in tokens.
-- @hits The sure hits.
-- @possible The possible hits, which are not counted in the rate.
-- @rate Hits in 10,000 words.
-- @low Lower end of its 95% interval, which allows for the differences between works.
-- @high Upper end of that interval.
create table history.trends (
    run_id integer not null,
    value varchar not null,
    works integer not null,
    works_with_hits integer not null,
    words bigint not null,
    hits bigint not null,
    possible bigint not null,
    rate double not null,
    low double not null,
    high double not null
);
