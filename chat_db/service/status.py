"""The state of a warehouse: its corpus, what waits for a refresh, its studies and the last errors."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from chat_db import readers
from chat_db.errors import ChatDbError
from chat_db.ingest import roots, sources, upkeep
from chat_db.readers.model import SourceFile
from chat_db.service import journal
from chat_db.store import freshness
from chat_db.store.database import Database
from chat_db.store.freshness import SavedStudy
from chat_db.store.sqltext import Connection
from chat_db.wording import counted


@dataclass(frozen=True)
class Status:
    works: pl.DataFrame
    authors: int
    paths: list[Path]  # those that refresh looks at
    waiting: list[str]  # what a refresh would take in
    saved: list[SavedStudy]
    refreshes: list[journal.Entry]  # the latest first
    problems: list[str]

    @property
    def last_refresh(self) -> journal.Entry | None:
        return next(iter(self.refreshes), None)

    @property
    def studies(self) -> pl.DataFrame:
        return freshness.as_frame(self.saved)

    def summary(self) -> str:
        documents, words = self.works.select("documents", "words").sum().row(0)
        parts = (
            (len(self.works), "work"),
            (self.authors, "named author"),
            (documents, "document"),
            (words, "word"),
        )
        return ", ".join(counted(*part) for part in parts) + "."


def status(database: Database) -> Status:
    """Looks, and changes nothing. A file is read only if its size or time has changed."""
    refreshes = journal.read(database.folder)
    with database.read() as connection:
        works = connection.sql("from works order by work").pl()
        (authors,) = connection.execute("select count(distinct author) from store.labels").fetchall()[0]
        paths = sorted(roots.load(connection))
        waiting, problems = _on_disk(connection, database.folder, next(iter(refreshes), journal.Entry()))
        saved = freshness.check(connection)
    problems += [f"Study '{each.name}' failed: {each.failure}" for each in saved if each.failure]
    return Status(works, authors, paths, waiting, saved, refreshes, list(dict.fromkeys(problems)))


def _on_disk(connection: Connection, folder: Path, last: journal.Entry) -> tuple[list[str], list[str]]:
    """What differs from the warehouse, and what is wrong."""
    waiting = []
    problems = [each for each in last.problems if not each.startswith("Study '")]  # those are looked at anew
    ingested = roots.load(connection)
    try:
        if reason := upkeep.outdated(upkeep.standing(connection), folder):
            waiting.append(reason)
        found = roots.find(dict(ingested), list(ingested), None, folder)
    except ChatDbError as error:
        return waiting, [*problems, str(error)]
    known = {each.address: each for each in sources.load(connection).values()}
    left_out = "\n".join(last.notes + last.problems)  # a copy or an unreadable file never becomes known
    files = {address: file for address, (file, _) in found.files.items()}
    kept = {address: source for address, source in known.items() if not source.removed}
    states = {
        "new": [address for address in files.keys() - known.keys() if address not in left_out],
        "changed or relabelled": [
            address for address in files.keys() & kept.keys() if _differs(files[address], kept[address])
        ],
        "missing or moved": [address for address in kept.keys() - files.keys() if not kept[address].copy_of],
    }
    for state, addresses in states.items():
        if addresses:
            shown = ", ".join(Path(address).name for address in sorted(addresses)[:3])
            waiting.append(
                f"{counted(len(addresses), 'file')} {state}: {shown}{', ...' if len(addresses) > 3 else ''}"
            )
    problems += [f"{each.address}: {each.cause}" for each in found.problems if each.address not in left_out]
    return waiting, problems


def _differs(file: SourceFile, source: sources.Source) -> bool:
    try:
        same = file.stamp == source.stamp or sources.digest(readers.load(file)) == source.content_digest
    except ChatDbError:  # the refresh will say why it cannot be read
        return True
    return (
        not same
        or file.labels != source.given
        or ("witness" in source.blanks) != ("witness" in (file.blanks or ()))
    )
