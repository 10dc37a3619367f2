-- One row per study, model and feature, from the study's latest run.
create view feature_weights as
select
    runs.study,
    results.*
from history.feature_weights as results
inner join runs on results.run_id = runs.run_id
where runs.is_latest;
