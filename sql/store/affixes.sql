-- One row per grammatical prefix or suffix.
-- @feature The affix, with a hyphen on the side of the word.
-- @kind prefix or suffix.
-- @letters Its letters.
-- @language Hebrew, Aramaic or both.
create table store.affixes (
    feature varchar not null,
    kind varchar not null,
    letters varchar not null,
    language varchar not null
);
