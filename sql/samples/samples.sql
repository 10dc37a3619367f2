-- One row per sample: the one segment of text that learners see. A text (see sample_plan) is cut into equal
-- samples of about `size` tokens, and a short text is one. A `step` less than the size makes them overlap.
-- @document_id The first document of the text that was cut.
-- @first_position The sample's first token, counted from the start of that text.
-- @length Number of tokens.
-- @first_passage The passage in which it starts.
-- @last_passage The passage in which it ends.
create macro samples(size, whole_works := false, document_ids := null, spans := null, step := null) as table
    select
        cut.unit as document_id,
        cut."sample",
        min(cut.preceding_tokens) + 1 as first_position,
        sum(cut.last_position - cut.first_position + 1)::bigint as length,
        arg_min_null(labels.passage, cut.preceding_tokens) as first_passage,
        arg_max_null(labels.passage, cut.preceding_tokens) as last_passage
    from sample_spans(size, whole_works, document_ids, spans, step) as cut
    inner join store.labels as labels on cut.document_id = labels.document_id
    group by cut.unit, cut."sample";
