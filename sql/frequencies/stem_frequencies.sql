-- One row per document and stem.
-- @feature The stem.
-- @frequency Its count over the document's tokens, editorial ones aside.
create view stem_frequencies as
select * from frequencies('stems');
