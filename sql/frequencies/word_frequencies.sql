-- One row per document and word.
-- @feature The word. An abbreviation counts as each of its words.
-- @frequency Its count over the document's words.
create view word_frequencies as
select * from frequencies('words');
