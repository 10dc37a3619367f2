-- One row per token whose reading a row of abbreviations.csv has set, for its work or for it alone.
-- @document_id The document.
-- @position The token's place in the document, from 1.
-- @form_id Its form, as it is read.
create table store.overrules (
    document_id bigint not null,
    position integer not null,
    form_id integer not null
);
