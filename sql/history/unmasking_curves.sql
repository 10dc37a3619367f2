-- One row per run, pair of works and round.
-- @run_id The run (see runs).
-- @questioned The work in question.
-- @candidate The work that it is set against.
-- @round Number of times that the strongest words have been dropped, from 0.
-- @accuracy Cross-validated accuracy of telling the two apart; 0.5 is chance.
-- @train_accuracy Accuracy on the training samples, which the paper plots.
create table history.unmasking_curves (
    run_id integer not null,
    questioned varchar not null,
    candidate varchar not null,
    round integer not null,
    accuracy double not null,
    train_accuracy double not null
);
