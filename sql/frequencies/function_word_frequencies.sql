-- One row per document and word that is no content word or censor's substitute.
-- @feature The word.
-- @frequency Its count over all the document's words.
create view function_word_frequencies as
select * from frequencies('function-words');
