-- One row per study, model and pair of classes, from the study's latest run.
create view pair_accuracies as
select
    runs.study,
    results.*
from history.pair_accuracies as results
inner join runs on results.run_id = runs.run_id
where runs.is_latest;
