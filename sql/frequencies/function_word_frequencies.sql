-- One row per document and word that is no content word, censor's substitute, numeral or unexpanded abbreviation.
-- @feature The word.
-- @frequency Its count over all the document's words.
create view function_word_frequencies as
select * from frequencies('function-words');
