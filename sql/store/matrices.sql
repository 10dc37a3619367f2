-- One row per matrix of samples that the latest run of a saved study counted.
-- @study The study.
-- @matrix The matrix's name within the study.
-- @size Tokens in a sample.
-- @spans The text that was cut into samples.
create table store.matrices (  -- noqa: PRS
    study varchar not null,
    matrix varchar not null,
    size bigint not null,
    spans struct(unit bigint, document_id bigint, first_position integer, last_position integer)[] not null
);
