-- One row per run and pair of works that have a parallel, in both orders.
-- @run_id The run (see runs).
-- @work The one work.
-- @other_work The other, or the same for its own repetitions.
-- @parallels Number of their direct parallels.
-- @words Number of tokens of `work` that lie in those.
-- @share That number as a share of `length`.
-- @length Number of tokens of `work`.
-- @quotations Number of their parallels that are set apart as quotations.
-- @formulas Number of those that are set apart as stock formulas.
create table history.shared_words (
    run_id integer not null,
    work varchar not null,
    other_work varchar not null,
    parallels integer not null,
    words integer not null,
    share double not null,
    length integer not null,
    quotations integer not null,
    formulas integer not null
);
