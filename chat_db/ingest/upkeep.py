"""Notices that the corrections or an upgrade have outdated the stored texts, and tokenises those anew."""

import json
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from chat_db import digests
from chat_db.hebrew.lexicon import Lexicon
from chat_db.ingest import label_edits, prepare, vocabulary
from chat_db.ingest.sources import Source
from chat_db.ingest.writer import Writer
from chat_db.readers.model import Book, Document, ReadOptions, SourceFile
from chat_db.store import schema
from chat_db.store.sqltext import Connection

BATCH_TOKENS = 1_200_000


def is_read_otherwise(connection: Connection) -> bool:
    return schema.settings(connection).get("reading") != digests.reading()


def outdated(connection: Connection, folder: Path) -> str | None:
    lexicon = Lexicon.load(folder)
    if not connection.execute("from store.sources limit 1").fetchall():
        return None
    if is_read_otherwise(connection):
        return "The texts were read by another version of chat-db."
    if label_edits.read(folder) != label_edits.stored(connection):
        return "The edited labels have changed."
    return (
        None if vocabulary.is_current(connection, lexicon) else "The corrections or word lists have changed."
    )


def from_stored_text(writer: Writer, sources: dict[int, Source]) -> Iterator[prepare.Batch]:
    """The sources as the tokeniser takes them now, without their files."""
    connection, forms = writer.connection, writer.vocabulary.forms
    sizes = connection.sql(
        "select source_id, sum(length)::bigint as tokens from store.sections group by 1"
    ).pl()
    sizes = sizes.filter(pl.col("source_id").is_in(list(sources))).sort("source_id")
    for _, batch in sizes.group_by(pl.col("tokens").cum_sum() // BATCH_TOKENS, maintain_order=True):
        rows = connection.sql(f"""
            select source_id, text, passage, labels, (
                select list([form_id, expansion_id]) from store.expansions
                where expansions.document_id = sections.document_id
            ) as expansions
            from store.sections join store.texts using (document_id)
            where source_id in {batch["source_id"].to_list()} order by source_id, place
        """).pl()
        books = []
        for source_id, own in rows.rows_by_key("source_id").items():
            documents = [Document(text, passage, json.loads(labels)) for text, passage, labels, _ in own]
            expansions = [
                (index, forms[short], forms[full])
                for index, row in enumerate(own)
                for short, full in row[-1] or []
            ]
            file = SourceFile(Path(sources[source_id].address))
            books.append((file, ReadOptions(), Book(documents, expansions=expansions), ""))
        yield prepare.tokenised(books, [])
