-- One row per saved study.
-- @study Its name.
-- @kind The command that runs it.
-- @parameters Its options, as JSON.
-- @inputs Which documents, labels and features it reads, as JSON.
-- @error Why its last attempt failed; null if it succeeded.
-- @failed_at When that was, in UTC.
-- @due Why it has to run, as of the last write; null if its result is current.
create table store.studies (
    study varchar not null,
    kind varchar not null,
    parameters varchar not null,
    inputs varchar not null,
    error varchar,
    failed_at timestamp,
    due varchar
);
