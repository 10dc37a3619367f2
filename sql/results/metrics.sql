-- One row per study, metric and subject, from the study's latest run.
create view metrics as
select
    runs.study,
    results.*
from history.metrics as results
inner join runs on results.run_id = runs.run_id
where runs.is_latest;
