-- One row per form and word that it stands for. An abbreviation can stand for several.
-- @form_id The form.
-- @part The word's place in the expansion, from 1.
-- @word One word, with its spelling unified.
-- @prefix Its grammatical prefix, if any.
-- @suffix Its grammatical suffix, if any.
-- @kind function, content (a topic word), censored (a censor's substitute) or other.
create table store.words (
    form_id integer not null,
    part tinyint not null,
    word varchar not null,
    prefix varchar,
    suffix varchar,
    kind varchar not null
);
