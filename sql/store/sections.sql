-- One row per document: its place in its file.
-- @document_id Identifies the document, also after its file is edited or moved.
-- @source_id The file.
-- @place Its place in the file, from 1.
-- @passage The section's name in the file.
-- @labels Labels of this document alone, as JSON.
-- @length Number of tokens.
-- @digest A digest of its forms.
create table store.sections (
    document_id bigint not null,
    source_id bigint not null,
    place integer not null,
    passage varchar,
    labels varchar not null,
    length integer not null,
    digest varchar not null
);
