-- One row per run of a study.
-- @run_id Its number.
-- @study The study's name.
-- @kind The command that ran it.
-- @ran_at When it ended, in UTC.
-- @parameters Its options, as JSON.
-- @seed The seed of its random choices.
-- @versions The versions of chat-db and its libraries, as JSON.
-- @fingerprint A digest of the texts, labels and analysis that it read and, after the hyphen, of its method and models.
-- @documents Number of documents that it could draw on.
-- @words Number of tokens in them.
-- @finding What it found, in a sentence.
-- @notes What to know before citing it.
create table history.runs (
    run_id integer not null,
    study varchar not null,
    kind varchar not null,
    ran_at timestamp not null,
    parameters varchar not null,
    seed bigint not null,
    versions varchar not null,
    fingerprint varchar not null,
    documents bigint not null,
    words bigint not null,
    finding varchar not null,
    notes varchar[] not null
);
