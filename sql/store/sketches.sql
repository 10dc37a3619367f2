-- One row per file and sampled run of its words, to notice a text that is already there, or was removed.
-- @source_id The file.
-- @shingle A hash of the run.
create table store.sketches (
    source_id bigint not null,
    shingle bigint not null
);
