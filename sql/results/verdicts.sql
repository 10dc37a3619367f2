-- One row per study, questioned work and candidate, from the study's latest run.
create view verdicts as
select
    runs.study,
    results.*
from history.verdicts as results
inner join runs on results.run_id = runs.run_id
where runs.is_latest;
