-- One row per study, model and sample, from the study's latest run.
create view predictions as
select
    runs.study,
    results.*
from history.predictions as results
inner join runs on results.run_id = runs.run_id
where runs.is_latest;
