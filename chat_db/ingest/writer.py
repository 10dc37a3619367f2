"""Puts tokenised files into a draft of the warehouse, and takes documents out of it."""

import json

import numpy as np
import polars as pl

from chat_db.hebrew.lexicon import Lexicon
from chat_db.hebrew.tokeniser import tokenise
from chat_db.ingest import labels, sources
from chat_db.ingest.prepare import Prepared
from chat_db.ingest.sources import Source
from chat_db.ingest.vocabulary import Vocabulary
from chat_db.store.schema import Connection
from chat_db.store.tables import append, incoming

BY_DOCUMENT = ["store.tokens", "store.texts", "store.expansions", "store.analyses", "store.sections"]


class Writer:
    def __init__(self, connection: Connection, lexicon: Lexicon) -> None:
        self.connection = connection
        self._vocabulary = Vocabulary(connection, lexicon)

    def put(self, files: dict[int, Prepared], forms: pl.Series, replacing: set[int]) -> None:
        """Stores the files, some in place of earlier ones. `forms` is what the files' codes point into."""
        earlier = self.drop_sources(list(replacing)) if replacing else pl.DataFrame()
        form_ids = self._vocabulary.numbers(forms).to_numpy()
        sections, tokens, expansions, sketches = [], [], [], []
        for source_id, file in sorted(files.items()):
            documents = file.book.documents
            keys = [(each.passage, digest) for each, digest in zip(documents, file.digests, strict=True)]
            old = []
            if source_id in replacing:
                old = earlier.filter(source_id=source_id).select("passage", "digest", "document_id").rows()
            ids = sources.document_ids(source_id, keys, old)
            sections += [
                (number, source_id, place, each.passage, json.dumps(each.labels), length, digest, each.text)
                for place, (number, each, length, digest) in enumerate(
                    zip(ids, documents, file.lengths, file.digests, strict=True), 1
                )
            ]
            tokens.append(file.tokens.with_columns(document_id=np.repeat(ids, file.lengths)))
            expansions += [(ids[index], short, spelled) for index, short, spelled in file.book.expansions]
            sketches.append(pl.DataFrame({"shingle": file.sketch}).with_columns(source_id=source_id))
        columns = ["document_id", "source_id", "place", "passage", "labels", "length", "digest", "text"]
        rows = pl.DataFrame(sections, schema=columns, schema_overrides={"passage": pl.String}, orient="row")
        coded = pl.concat(tokens)
        append(self.connection, "store.sections", rows.drop("text"))
        append(self.connection, "store.texts", rows.select("document_id", "text"))
        append(self.connection, "store.sketches", pl.concat(sketches))
        coded = coded.with_columns(form_id=form_ids[coded["code"].to_numpy()]).drop("code")
        append(self.connection, "store.tokens", coded)
        if expansions:
            self._put_expansions(expansions)

    def _put_expansions(self, expansions: list[tuple[int, str, str]]) -> None:
        """Keeps, for each document and abbreviation, the one-word expansion that it gets most often."""
        pairs = pl.DataFrame(expansions, schema=["document_id", "short", "spelled"], orient="row")
        pairs = pairs.with_row_index("text")
        for side in ("short", "spelled"):
            single = (
                tokenise(pairs[side]).unique("text", keep="none").select("text", pl.col("form").alias(side))
            )
            pairs = pairs.drop(side).join(single, on="text", how="left", maintain_order="left")
        chosen = (
            pairs.drop_nulls()
            .group_by("document_id", "short", "spelled")
            .len()
            .sort("len", "spelled", descending=[True, False])
            .unique(["document_id", "short"], keep="first")
        )
        number = self._vocabulary.numbers
        rows = chosen.select(
            "document_id", form_id=number(chosen["short"]), expansion_id=number(chosen["spelled"])
        )
        append(self.connection, "store.expansions", rows)

    def drop_sources(self, source_ids: list[int]) -> pl.DataFrame:
        """Takes out their documents, and returns the sections that they had."""
        chosen = f"source_id in ({', '.join(map(str, source_ids))})"
        sections = self.connection.sql(f"from store.sections where {chosen} order by place").pl()
        self._drop_documents(sections)
        self.connection.execute(f"delete from store.sketches where {chosen}")
        return sections

    def _drop_documents(self, documents: pl.DataFrame) -> None:
        if len(documents):
            with incoming(self.connection, documents.select("document_id")):
                for table in BY_DOCUMENT:
                    self.connection.execute(f"delete from {table} where document_id in (from incoming)")

    def finish(self, known: dict[int, Source]) -> pl.DataFrame:
        """Takes out the removed works, and stores the sources and the labels, which it returns."""
        table = labels.build(self.connection, known)
        removed = pl.DataFrame(
            [(source.source_id, work) for source in known.values() for work in source.removed],
            schema={"source_id": pl.Int64, "work": pl.String},
            orient="row",
        )
        if len(unwanted := table.join(removed, on=["source_id", "work"], how="semi")):
            self._drop_documents(unwanted)
            self.connection.execute(
                "delete from store.sketches where source_id not in (select source_id from store.sections)"
            )
            table = labels.build(self.connection, known)

        def save() -> None:
            labels.save(self.connection, table)
            sources.save(self.connection, known.values())
            self.connection.execute("checkpoint chat")  # compresses the texts, on one core

        self._vocabulary.finish(meanwhile=save)
        return table
