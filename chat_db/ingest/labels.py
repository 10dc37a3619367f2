"""Works out each document's labels, which become the columns of `documents`."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from chat_db.errors import did_you_mean
from chat_db.ingest import label_edits
from chat_db.ingest.sources import Source
from chat_db.readers.labelling import folded
from chat_db.readers.names import tidy
from chat_db.store import schema
from chat_db.store.sqltext import Connection
from chat_db.store.tables import incoming

NAMED = ["work", "author", "witness", "passage"]
RESERVED = {"document_id", "source_id", "ordinal", "length", "file", "text"}
_NUMBER = r"^-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?$"  # 007 is a name


def _columns(labels: list[str]) -> dict[str, str]:
    """Each label's column. A name that is ours, or that polars would read as a pattern, steps aside."""
    columns: dict[str, str] = {}
    for label in labels:
        name = f"{label}_label" if label in RESERVED or label[0] in ".^*" else label
        while name in columns.values():
            name += "_"
        columns[label] = name
    return columns


def _natural(address: str) -> str:
    """Sorts 2.txt before 10.txt."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(12), address)


def _file_labels(sources: list[Source]) -> dict[int, dict[str, str]]:
    """Files that themselves claim the same title are editions of one work, so each becomes a witness."""
    labels = {source.source_id: source.labels for source in sources}
    editions = defaultdict(list)
    for source in sorted(sources, key=lambda each: each.address):
        if "work" in source.own and "witness" not in source.labels:
            editions[source.labels["work"], source.own["work"]].append(source)
    for files in editions.values():
        names = [each.labels.get("version", Path(each.address).stem) for each in files]
        for number, (source, name) in enumerate(zip(files, names, strict=True), 1):
            if len(files) > 1:
                labels[source.source_id]["witness"] = name if names.count(name) == 1 else f"{name} ({number})"
    return labels


def _live(source_ids: Iterable[int], sources: dict[int, Source]) -> list[Source]:
    return sorted((sources[each] for each in set(source_ids)), key=lambda source: _natural(source.address))


def given(connection: Connection, sources: dict[int, Source]) -> list[tuple[int, str, int, dict[str, str]]]:
    """The stored documents by their source and own labels, with their words, and all their labels before any edit."""
    rows = connection.execute(
        "select source_id, labels, sum(length) from store.sections group by all"
    ).fetchall()
    of_file = _file_labels(_live((source_id for source_id, *_ in rows), sources))
    return [(source_id, own, words, of_file[source_id] | json.loads(own)) for source_id, own, words in rows]


def build(connection: Connection, sources: dict[int, Source]) -> pl.DataFrame:
    """One row per stored document, with its `source_id` and the columns of store.labels."""
    sections = connection.sql("select * exclude (digest) from store.sections").pl()
    sections = sections.rename(
        {name: f".{name}" for name in ("passage", "place", "labels")}
    )  # no label's name
    live, found, edits = (
        _live(sections["source_id"], sources),
        given(connection, sources),
        label_edits.stored(connection),
    )
    keys = pl.DataFrame(
        [row[:2] for row in found], {"source_id": pl.Int64, ".labels": pl.String}, orient="row"
    )
    rows = [edits.applied(labels) for *_, labels in found]
    further = sorted({name for row in rows for name in row} - set(NAMED))
    columns = _columns(NAMED + further)
    named = keys.with_columns(
        pl.Series(columns[name], [row.get(name) for row in rows], pl.String) for name in NAMED + further
    )
    files = pl.DataFrame(
        {"source_id": [each.source_id for each in live], "file": [each.address for each in live]},
        schema={"source_id": pl.Int64, "file": pl.String},
    )
    table = (
        sections.join(files.with_row_index(".order"), on="source_id")
        .join(named, on=["source_id", ".labels"])
        .sort("work", "witness", ".order", ".place")
        .with_columns(
            passage=pl.concat_str("passage", ".passage", separator=".", ignore_nulls=True).replace("", None),
            ordinal=pl.int_range(1, pl.len() + 1, dtype=pl.Int32).over("work", "witness"),
        )
    )
    return table.select(
        "source_id",
        "document_id",
        *NAMED,
        *(_typed(table[columns[name]]) for name in further),
        "ordinal",
        "length",
        "file",
    )


def _typed(values: pl.Series) -> pl.Series:
    if not values.str.contains(_NUMBER).all():
        return values
    plain = values.str.replace(r"\.0+$", "")  # as a spreadsheet may write a year
    numbers = plain.cast(pl.Float64 if plain.str.contains(".", literal=True).any() else pl.Int64)
    return numbers if numbers.n_unique() == plain.n_unique() else values  # 1.1 and 1.10 are two sections


def save_given_names(connection: Connection, sources: dict[int, Source]) -> None:
    edits = label_edits.stored(connection)
    rows = [
        (source_id, own, each["work"], each.get("witness"))
        for source_id, own, _, each in (given(connection, sources) if edits.values else [])
        if label_edits.key_of(edits.applied(each)) != label_edits.key_of(each)
    ]
    columns = {"source_id": pl.Int64, "labels": pl.String, "work": pl.String, "witness": pl.String}
    with incoming(connection, pl.DataFrame(rows, columns, orient="row")):
        connection.execute("""
            delete from store.given_names;
            insert into store.given_names
            select document_id, work, witness from store.sections join incoming using (source_id, labels)
        """)


def names(connection: Connection) -> pl.DataFrame:
    """Each document's work, witness and passage, with its `given_work` and `given_witness` before any edit."""
    found = connection.sql("""
        select
            document_id, labels.work, labels.witness, passage, coalesce(given.work, labels.work) as given_work,
            if(given.work is null, labels.witness, given.witness) as given_witness
        from store.labels left join store.given_names as given using (document_id)
    """).pl()
    return found.with_columns(
        pl.col("given_work").replace({each: tidy(each) for each in found["given_work"].unique()})
    )


def save(connection: Connection, labels: pl.DataFrame) -> None:
    def columns() -> list[tuple]:
        return [row[:2] for row in connection.execute("describe store.labels").fetchall()]

    before = columns()
    with incoming(connection, labels.drop("source_id")):
        connection.execute("create or replace table store.labels as from incoming")
    schema.comment(connection, "store.labels")
    if columns() != before:
        schema.labels_changed(connection)


def stray_edits(connection: Connection, sources: dict[int, Source], edits: label_edits.Edits) -> list[str]:
    """A sentence on each text that edits name, and that is not there. A removed one may come back."""
    if not edits.values:
        return []
    found = [each for *_, each in given(connection, sources)] + [each.labels for each in sources.values()]
    known = {" ".join(label_edits.key_of(each)).strip() for each in found}
    removed = {name for each in sources.values() for name in each.removed}
    named = {
        " ".join(key).strip() for key, own in edits.values.items() if own.get("work", key[0]) not in removed
    }
    return [
        f"{label_edits.FILE} labels '{name}', which no file is named, so those rows are not applied. "
        + did_you_mean(name, known)
        for name in sorted(named - known)
    ]


def doubts(labels: pl.DataFrame) -> list[str]:
    """Labels that are probably not what their writer meant."""
    notes = []
    for column in labels.drop("file", "passage", "version", "licence", strict=False).select(
        pl.col(pl.String)
    ):
        values = column.drop_nulls().unique().sort()
        spellings = Counter(keys := [folded(value) for value in values])
        for key in (key for key, count in spellings.items() if count > 1):
            twins = " and ".join(
                f"'{value}'" for value, each in zip(values, keys, strict=True) if each == key
            )
            notes.append(
                f"The {column.name} labels {twins} differ only in case, spaces or marks, and count as different."
            )
        words = values.filter(~values.str.contains(r"^-?[0-9.]+$"))
        if column.name not in NAMED and 0 < len(words) <= len(values) / 2:
            notes.append(f"The column {column.name} compares as text, because '{words[0]}' is no number.")
    return notes
