-- One row per saved study, with its latest good run.
-- @stale True if its last attempt failed, so that its results are those of an earlier corpus.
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
    saved.error is not null as stale,
    saved.error,
    saved.failed_at
from store.studies as saved
left join runs on saved.study = runs.study and runs.is_latest;
