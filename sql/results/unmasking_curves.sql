-- One row per study, pair of works and round, from the study's latest run.
create view unmasking_curves as
select
    runs.study,
    results.*
from history.unmasking_curves as results
inner join runs on results.run_id = runs.run_id
where runs.is_latest;
