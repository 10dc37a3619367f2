-- One row per study, pair and piece of evidence, from the study's latest run.
create view evidence as
select
    runs.study,
    results.*
from history.evidence as results
inner join runs on results.run_id = runs.run_id
where runs.is_latest;
