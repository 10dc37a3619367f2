-- One row per word that a form stands for, or once did. Several forms may stand for it.
-- @word_id Its number, from 0 without a gap.
-- @word One word, with its spelling unified.
-- @kind Its kind, as in store.words.
create table store.distinct_words (
    word_id integer not null,
    word varchar not null,
    kind varchar not null
);
