-- The tokens that a search reads: all, or those of the documents in a step of it, whose name is given. As a common
-- table expression of a stored macro they would be copied into memory.
create macro store.query_scope(in_work, among, step := 'searched') as table
    select document_id, position, form_id, editorial
    from store.tokens
    where
        (in_work is null and among::varchar = 'all')
        or document_id in (select own.document_id from query_table(step) as own);
