-- One row per abbreviation or spelling of the lists and corrections, for a query whose form no text has.
-- @form The abbreviation or spelling, without particles.
-- @word The word or words that it stands for.
create table store.listed (
    form varchar not null,
    word varchar not null
);
