-- One row per study, work and other work, from the study's latest run.
create view distances as
select
    runs.study,
    results.*
from history.distances as results
inner join runs on results.run_id = runs.run_id
where runs.is_latest;
