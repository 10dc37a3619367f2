-- One row per run of a study, earlier ones too. Their results are in the schema history, by run_id.
-- @is_latest True for the run that the result views show.
create view runs as
select
    *,
    run_id = max(run_id) over (partition by study) as is_latest
from history.runs;
