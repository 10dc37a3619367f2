-- One row per file that was read.
-- @source_id Identifies the file, also after an edit or a move.
-- @address Where the file was last seen.
-- @stamp Its size and time, to see cheaply that it has not changed.
-- @reading The options that it was split with, and a digest of the readers and the tokeniser that read it.
-- @content_digest A digest of its bytes.
-- @forms_digest A digest of its forms, the same in any file format, and of any witnesses that its rows name.
-- @default_work The name of its work if no label gives one.
-- @labels Its labels as JSON: those given now, those kept from before a move, and those that the file states; and
--   the file that counts in its place, if it is a copy.
-- @removed The works of this file that were taken out with remove, and stay out.
create table store.sources (
    source_id bigint not null,
    address varchar not null,
    stamp varchar not null,
    reading varchar not null,
    content_digest varchar not null,
    forms_digest varchar not null,
    default_work varchar not null,
    labels varchar not null,
    removed varchar[] not null
);
