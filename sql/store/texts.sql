-- One row per document: its text.
-- @document_id The document.
-- @text The text as read, without markup and editors' notes.
create table store.texts (  -- noqa: PRS
    document_id bigint not null,
    text varchar not null using compression zstd
);
