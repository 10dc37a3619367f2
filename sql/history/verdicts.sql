-- One row per run, questioned work and candidate.
-- @run_id The run (see runs).
-- @questioned The work in question.
-- @candidate The work that it is compared with, or an author whose works are taken together.
-- @probability The probability of one author, at even prior odds.
-- @verdict same, different or undecided.
-- @pooled_works The works that stand for the candidate, if that is an author.
-- @questioned_words Words of the questioned work that were weighed, without quotations and shared text.
-- @candidate_words The same for the candidate.
-- @impostors The warehouse's authors who served as rivals, where the reference has too few of that kind.
-- @shared_text The share of one text that lies in parallels with the other; the larger of the two shares.
-- @caution Why the answer is less sure than it could be, or why the pair was not judged.
create table history.verdicts (
    run_id integer not null,
    questioned varchar not null,
    candidate varchar not null,
    probability double not null,
    verdict varchar not null,
    pooled_works varchar[],
    questioned_words integer not null,
    candidate_words integer not null,
    impostors double not null,
    shared_text double not null,
    caution varchar
);
