-- One row per study, unlabelled work or fragment and candidate class, from the study's latest run.
create view attributions as
select
    runs.study,
    results.*
from history.attributions as results
inner join runs on results.run_id = runs.run_id
where runs.is_latest;
