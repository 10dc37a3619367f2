-- One row per saved study, with its latest good run.
-- @stale True if that run's texts, labels, options or method have changed since, so that it may no longer hold.
-- @reason Why it has to be run again; null if it is current.
create view studies as
select
    saved.study,
    saved.kind,
    saved.parameters,
    runs.run_id,
    runs.ran_at,
    runs.seed,
    runs.versions,
    runs.fingerprint,
    runs.finding,
    saved.due is not null and runs.run_id is not null as stale,
    saved.error,
    saved.failed_at,
    saved.due as reason
from store.studies as saved
left join runs on saved.study = runs.study and runs.is_latest;
