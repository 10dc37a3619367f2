"""Notices that the corrections or an upgrade have outdated the stored texts, and tokenises those anew."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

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


def is_read_otherwise(settings: dict[str, str]) -> bool:
    return settings.get("reading") != digests.reading()


class Standing(NamedTuple):
    """What every answer has to know of the warehouse first."""

    has_texts: bool
    has_runs: bool
    settings: dict[str, str]
    edits: label_edits.Edits


def standing(connection: Connection) -> Standing:
    query = "select exists (from store.sources), exists (from history.runs)"
    has_texts, has_runs = connection.execute(query).fetchall()[0]
    return Standing(has_texts, has_runs, schema.settings(connection), label_edits.stored(connection))


def outdated(stored: Standing, folder: Path) -> str | None:
    lexicon = Lexicon.load(folder)
    if not stored.has_texts:
        return None
    if is_read_otherwise(stored.settings):
        return "The texts were read by another version of chat-db."
    if label_edits.read(folder) != stored.edits:
        return "The edited labels have changed."
    return (
        None
        if vocabulary.is_current(stored.settings, lexicon)
        else "The corrections or word lists have changed."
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
