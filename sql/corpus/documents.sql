-- One row per responsum, passage, chapter or plain file. Each metadata column appears under its own name.
create view documents as
select
    labels.*,
    texts.text
from store.labels as labels
inner join store.texts as texts on labels.document_id = texts.document_id;
