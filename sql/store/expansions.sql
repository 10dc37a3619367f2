-- One row per abbreviation in a document and the expansion that the document's editor gave it.
-- @document_id The document.
-- @form_id The abbreviation.
-- @expansion_id The form that it stands for.
create table store.expansions (
    document_id bigint not null,
    form_id integer not null,
    expansion_id integer not null
);
