-- One row per distinct form, as it is analysed without its context. Tokens that are to be analysed otherwise
-- point to a further row with the same form.
-- @form_id Its number.
-- @form The scribe's spelling, without points and accents.
-- @word The form with its abbreviation expanded and its spelling unified. May be several words.
-- @stem Its root, without final letters; null for function words, abbreviations and single letters.
-- @words_digest A digest of its words and their kinds.
-- @affixes_digest A digest of its affixes.
-- @stem_digest A digest of its stem.
-- @read_as In such a further row, the words that are analysed in its place, or itself if it stays as written.
create table store.forms (
    form_id integer not null,
    form varchar not null,
    word varchar not null,
    stem varchar,
    words_digest integer not null,
    affixes_digest integer not null,
    stem_digest integer not null,
    read_as varchar
);
