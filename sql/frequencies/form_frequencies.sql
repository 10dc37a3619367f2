-- One row per document and form.
-- @feature The form.
-- @frequency Its count over the document's tokens.
create view form_frequencies as
select * from frequencies('forms');
