-- One row per document and grammatical prefix or suffix.
-- @feature The affix (see affixes).
-- @frequency Its count over the document's words.
create view affix_frequencies as
select * from frequencies('affixes');
