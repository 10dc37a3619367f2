-- One row per document and spelling.
-- @feature The form.
-- @frequency Its count over the count of all spellings of its word in the document.
create view variant_frequencies as
select * from frequencies('variants');
