-- One row per word of each reading that an ambiguous abbreviation may have. The tokens that context and
-- corrections left undecided keep this form_id.
-- @form_id The abbreviation, with any prefix.
-- @reading Which of its readings, from 1.
-- @part The word's place in the reading, from 1.
-- @word One word, with its spelling unified.
create table store.readings (
    form_id integer not null,
    reading tinyint not null,
    part tinyint not null,
    word varchar not null
);
