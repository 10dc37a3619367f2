-- One row per run, model and pair of classes.
-- @run_id The run (see runs).
-- @model The features that the pair was told apart by.
-- @first_class One class.
-- @second_class The other class.
-- @accuracy Cross-validated accuracy of a model of these two alone.
-- @balanced_accuracy The mean of the two classes' accuracies; 0.5 is chance.
-- @samples Number of samples tested.
create table history.pair_accuracies (
    run_id integer not null,
    model varchar not null,
    first_class varchar not null,
    second_class varchar not null,
    accuracy double not null,
    balanced_accuracy double not null,
    samples integer not null
);
