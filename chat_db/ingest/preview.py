"""Shows how files would be split and labelled, and writes nothing."""

from pathlib import Path

import polars as pl

from chat_db.ingest import label_edits, prepare, roots, sources
from chat_db.ingest.report import IngestReport
from chat_db.readers.model import ReadOptions
from chat_db.store.database import Database

OPENING = 200  # characters


def preview(database: Database, paths: list[Path], options: ReadOptions | None) -> IngestReport:
    """`works` has a row per file, and per set of labels within a table. `documents` has all that is behind it."""
    saved: roots.Roots = {}
    known: dict[str, sources.Source] = {}
    if database.path.exists():
        with database.read() as connection:
            saved, stored = roots.load(connection), sources.load(connection).values()
            roots.follow_warehouse(connection, database.folder, saved, stored)
            known = {each.address: each for each in stored}
    found = roots.find(saved, [path.expanduser().resolve() for path in paths], options, database.folder)
    report = IngestReport(notes=found.notes, problems=found.problems)
    works = {each.labels["work"] for each in known.values()}
    rows, notes, edits = [], [], label_edits.read(database.folder)
    for batch in prepare.batches(list(found.files.values())):
        report.problems += batch.problems
        notes += batch.blank + [(each.file.address, note) for each in batch.files for note in each.book.notes]
        for each in batch.files:
            address = each.file.address
            if address not in known:
                work = sources.default_work(address, each.book.is_page, reversed(known.values()), works)
                known[address] = sources.Source(0, address, default_work=work, is_page=each.book.is_page)
            source = known[address]
            source.relabel(each.file)
            source.own = each.book.labels
            works.add(source.labels["work"])
            report.files["would be read"] += 1
            for document, length in zip(each.book.documents, each.lengths, strict=True):
                labels = edits.applied(source.labels | document.labels)
                passage = ".".join(filter(None, [labels.pop("passage", None), document.passage]))
                work = labels.pop("work")
                others = ", ".join(f"{name}={value}" for name, value in sorted(labels.items()))
                rows.append((address, work, others, passage, length, document.text[:OPENING]))
    report.add_notes(notes)
    report.documents = pl.DataFrame(
        rows, schema=["file", "work", "labels", "passage", "words", "opening"], orient="row"
    )
    report.works = (
        report.documents.group_by("file", "work", "labels", maintain_order=True)
        .agg(
            first_passage=pl.col("passage").first(),
            last_passage=pl.col("passage").last(),
            documents=pl.len(),
            words=pl.col("words").cast(pl.Int64).sum(),
        )
        .with_columns(pl.col("file").cast(pl.String).str.replace(r"^.*[/\\]([^/\\]+[/\\][^/\\]+)$", "$1"))
    )
    return report
