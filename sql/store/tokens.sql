-- One row per word as written, with its form as a number.
-- @document_id The document.
-- @position The token's place in the document, from 1.
-- @form_id Its form.
-- @editorial True for a bracketed source reference or a section number. Words, affixes, stems and n-grams skip these.
create table store.tokens (  -- noqa: PRS
    document_id bigint not null using compression rle,
    position integer not null using compression bitpacking,
    form_id integer not null using compression bitpacking,
    editorial boolean not null using compression rle
);
