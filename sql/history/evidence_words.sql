-- One row per run, pair, piece of evidence and word or phrase behind it.
-- @run_id The run (see runs).
-- @questioned The work in question.
-- @candidate The work that it is compared with, or an author whose works are taken together.
-- @evidence The piece of evidence.
-- @feature The word or phrase, the weightiest first.
-- @role unites if both works favour it, parts if they differ in it.
-- @questioned_rate Occurrences in a thousand words of the questioned work.
-- @candidate_rate The same for the candidate.
-- @impostor_rate The same for the works of the shipped reference, on average.
create table history.evidence_words (
    run_id integer not null,
    questioned varchar not null,
    candidate varchar not null,
    evidence varchar not null,
    feature varchar not null,
    role varchar not null,
    questioned_rate double not null,
    candidate_rate double not null,
    impostor_rate double
);
