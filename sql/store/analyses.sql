-- One row per document: digests of its linguistic analysis. They tell which studies a correction touches.
-- @document_id The document.
-- @words A digest of its words and their kinds.
-- @affixes A digest of its affixes.
-- @stems A digest of its stems.
create table store.analyses (
    document_id bigint not null,
    words bigint not null,
    affixes bigint not null,
    stems bigint not null
);
