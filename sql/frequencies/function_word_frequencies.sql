-- One row per document and function word: a pronoun, preposition, conjunction or other particle.
-- @feature The word.
-- @frequency Its count over all the document's words.
create view function_word_frequencies as
select * from frequencies('function-words');
