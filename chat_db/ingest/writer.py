"""Puts tokenised files into a draft of the warehouse, and takes documents out of it."""

import json

import numpy as np
import polars as pl

from chat_db.hebrew.lexicon import Lexicon
from chat_db.hebrew.tokeniser import tokenise
from chat_db.ingest import labels, sources
from chat_db.ingest.context import Context
from chat_db.ingest.prepare import Prepared
from chat_db.ingest.sources import Source
from chat_db.ingest.vocabulary import Vocabulary, forget_words
from chat_db.store.sqltext import Connection
from chat_db.store.tables import append, incoming

BY_DOCUMENT = [f"store.{name}" for name in ("tokens", "texts", "expansions", "overrules", "sections")]
# How a source remembers a document that was removed without its work: by what the file itself says of it
SECTION_NAMES = """
    select source_id, document_id, concat('@', labels->>'work', '@', labels->>'witness', '@', passage) as work
    from store.sections
"""


class Writer:
    def __init__(self, connection: Connection, lexicon: Lexicon) -> None:
        self.connection = connection
        self.vocabulary = Vocabulary(connection, lexicon)
        self.unmatched: list[str] = []  # once it is finished, a sentence on each overrule that has no token
        self._context = Context(connection, self.vocabulary, lexicon.corrections)
        self._has_overrules = bool(lexicon.corrections.overrules)
        expanded = "select distinct source_id from store.expansions join store.sections using (document_id)"
        self._expanded = set(connection.sql(expanded).pl()["source_id"])

    def put(self, files: dict[int, Prepared], forms: pl.Series, replacing: set[int]) -> None:
        """Stores the files, some in place of earlier ones. `forms` is what the files' codes point into."""
        earlier = self._sections(replacing)
        form_ids = self.vocabulary.numbers(forms).to_numpy()
        sections, tokens, expansions = [], [], []
        self.connection.execute(f"delete from store.sketches where source_id in {list(files)}")
        sketches = [each.sketch for each in files.values()]
        shingles = {
            "source_id": np.repeat(list(files), list(map(len, sketches))),
            "shingle": np.concatenate(sketches),
        }
        append(self.connection, "store.sketches", pl.DataFrame(shingles))
        for source_id, file in sorted(files.items()):
            old = earlier.get(source_id, [])
            new = [
                (each.passage, digest, json.dumps(each.labels), each.text)
                for each, digest in zip(file.book.documents, file.digests, strict=True)
            ]
            has_expansions = file.book.expansions or source_id in self._expanded
            if new == [row[:-1] for row in old] and not has_expansions:
                replacing = replacing - {source_id}  # it is as it was, like most files after an upgrade
                continue
            numbered = [(*row[:2], row[-1]) for row in old]
            ids = sources.document_ids(source_id, [row[:2] for row in new], numbered)
            sections += [
                (number, source_id, place, length, *row)
                for place, (number, length, row) in enumerate(zip(ids, file.lengths, new, strict=True), 1)
            ]
            tokens.append(file.tokens)
            expansions += [(ids[index], short, spelled) for index, short, spelled in file.book.expansions]
        if not sections:
            return
        self._drop_sections(replacing)
        columns = ["document_id", "source_id", "place", "length", "passage", "digest", "labels", "text"]
        rows = pl.DataFrame(sections, schema=columns, schema_overrides={"passage": pl.String}, orient="row")
        coded = pl.concat(tokens, rechunk=True)
        append(self.connection, "store.sections", rows.drop("text"))
        append(self.connection, "store.texts", rows.select("document_id", "text"))
        coded = coded.select(
            "position",
            "editorial",
            document_id=rows["document_id"].to_numpy().repeat(rows["length"].to_numpy()),
            form_id=form_ids.take(coded["code"].to_numpy()),
        )
        append(self.connection, "store.tokens", coded.with_columns(form_id=self._context.form_ids(coded)))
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
        number = self.vocabulary.numbers
        rows = chosen.select(
            "document_id", form_id=number(chosen["short"]), expansion_id=number(chosen["spelled"])
        )
        append(self.connection, "store.expansions", rows)

    def _sections(self, source_ids: set[int]) -> dict[int, list[tuple]]:
        """Per source, the passage, digest, labels, text and id of each of its documents."""
        query = (
            "select source_id, passage, digest, labels, text, document_id from store.sections"
            f" join store.texts using (document_id) where source_id in {list(source_ids)} order by place"
        )
        return self.connection.sql(query).pl().rows_by_key("source_id") if source_ids else {}

    def drop_sources(self, source_ids: set[int]) -> None:
        self._drop_sections(source_ids)
        self.connection.execute(f"delete from store.sketches where source_id in {list(source_ids)}")

    def _drop_sections(self, source_ids: set[int]) -> None:
        if source_ids:
            query = f"from store.sections where source_id in {list(source_ids)}"
            self._drop_documents(self.connection.sql(query).pl())

    def _drop_documents(self, documents: pl.DataFrame) -> None:
        forget_words(self.connection, documents)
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
        names = table.select("source_id", "document_id", "work")
        if len(removed):
            names = pl.concat([names, self.connection.sql(SECTION_NAMES).pl()])
        if len(unwanted := names.join(removed, on=["source_id", "work"], how="semi")):
            self._drop_documents(unwanted)
            table = labels.build(self.connection, known)

        labels.save_given_names(self.connection, known)
        if self._has_overrules:
            labels.save(self.connection, table)  # they name their tokens by the labels
        self.unmatched = self._context.finish()

        def save() -> None:
            labels.save(self.connection, table)
            sources.save(self.connection, known.values())
            self.connection.execute("checkpoint chat")  # compresses the texts, on one core

        self.vocabulary.finish(meanwhile=save)
        return table
