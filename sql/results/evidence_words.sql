-- One row per study, pair, piece of evidence and word or phrase behind it, from the study's latest run.
create view evidence_words as
select
    runs.study,
    results.*
from history.evidence_words as results
inner join runs on results.run_id = runs.run_id
where runs.is_latest;
