-- One row per run, model and sample.
-- @run_id The run (see runs).
-- @model Which model of the study made the prediction.
-- @document_id The document.
-- @sample The sample in the document, from 0.
-- @work Its work.
-- @passage Its passage.
-- @place The sample's place along its work, from 1.
-- @fold The fold in which it was held out, from 0; null for a sample without a label.
-- @actual Its label; null if unknown.
-- @predicted The class that it was given, 'none of these' or 'undecided'.
-- @score The probability of that class. For an unlabelled sample it allows for an absent author or witness.
create table history.predictions (
    run_id integer not null,
    model varchar not null,
    document_id bigint not null,
    "sample" integer not null,
    work varchar not null,
    passage varchar,
    place integer not null,
    fold integer,
    actual varchar,
    predicted varchar not null,
    score double
);
