-- One row per span of a list.
create macro store.listed_spans(spans) as table
    select unnest(  -- noqa: PRS
        spans::struct(unit bigint, document_id bigint, first_position integer, last_position integer)[],
        recursive := true
    );
