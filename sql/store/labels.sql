-- One row per document: its labels. Ingest adds a column for each further label.
-- @document_id Identifies the document, also after its file is edited or moved.
-- @work The book that it belongs to.
-- @author Its author; null if unknown.
-- @witness The manuscript or edition; null if unknown.
-- @passage Its place in the work, the same in every witness.
-- @ordinal Its place in reading order within its work and witness, from 1.
-- @length Number of tokens.
-- @file The file that it was read from.
-- @* A label from metadata, the command line or the file itself.
create table store.labels (
    document_id bigint,
    work varchar,
    author varchar,
    witness varchar,
    passage varchar,
    ordinal integer,
    length integer,
    file varchar
);
