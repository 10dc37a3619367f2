-- One row per study, pair of works and stretch that they share word for word (the hundred longest),
-- from the study's latest run.
create view shared_text as
select
    runs.study,
    results.*
from history.shared_text as results
inner join runs on results.run_id = runs.run_id
where runs.is_latest;
