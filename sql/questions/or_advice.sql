-- One row per row of a query's own step, whose name is given; if it has none, an error with the advice.
-- @* A column of the step.
create macro or_advice(step, advice) as table
    select found.*
    from (select count(*) as size from query_table(step)) as counted
    left join query_table(step) as found on true
    where case when counted.size = 0 then error(advice) else true end;
