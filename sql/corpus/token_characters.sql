-- One row per token of the listed documents: its characters in the document's text.
-- @first_character Where it starts in `documents.text`, from 1, as substring counts.
-- @last_character Where it ends.
-- @printed The token as it stands there, with its points.
-- @followed_by What stands between it and the next token, or the end of the text.
create macro token_characters(document_ids) as table
    select * from
        store.span_characters((
            select list(struct_pack(unit := 0, document_id, first_position := 1, last_position := length))
            from store.labels
            where document_id in (select unnest(document_ids::bigint[]))
        ));
