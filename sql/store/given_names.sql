-- One row per document whose work or witness label_edits.csv has changed: the names that its files give it.
-- @document_id The document.
-- @work Its work before the edit.
-- @witness Its witness before the edit.
create table store.given_names (
    document_id bigint not null,
    work varchar not null,
    witness varchar
);
