-- The tokens that a search reads. As a common table expression of a stored macro they would be copied into memory.
create macro store.query_scope(in_work, among) as table
    select document_id, position, form_id, editorial
    from store.tokens
    where
        (in_work is null or document_id in (select own.document_id from documents_of(in_work) as own))
        and (among::varchar = 'all' or document_id in (select unnest(try_cast(among as bigint[]))));
