-- One row per run, pair and piece of evidence.
-- @run_id The run (see runs).
-- @questioned The work in question.
-- @candidate The work that it is compared with, or an author whose works are taken together.
-- @evidence What was measured. The row `withheld` takes the others back where likeness shows no author.
-- @value The measure; higher speaks more for one author, so a gap or a distance is stored as a negative number.
-- @log_odds What it adds to the natural log odds of one author. A pair's rows add up to its verdict.
create table history.evidence (
    run_id integer not null,
    questioned varchar not null,
    candidate varchar not null,
    evidence varchar not null,
    value double not null,
    log_odds double not null
);
