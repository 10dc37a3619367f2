"""The state of a warehouse: its corpus, what waits for a refresh, its studies and the last errors."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from chat_db import readers
from chat_db.errors import ChatDbError
from chat_db.hebrew.lexicon import Lexicon
from chat_db.ingest import roots, sources, vocabulary
from chat_db.readers.model import SourceFile
from chat_db.service import freshness, journal
from chat_db.service.freshness import SavedStudy
from chat_db.store.database import Database
from chat_db.store.schema import Connection


@dataclass(frozen=True)
class Status:
    works: pl.DataFrame
    authors: int
    paths: list[Path]  # those that refresh looks at
    waiting: list[str]  # what a refresh would take in
    saved: list[SavedStudy]
    last_refresh: journal.Entry | None
    problems: list[str]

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


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def status(database: Database) -> Status:
    """Looks, and changes nothing. A file is read only if its size or time has changed."""
    last = next(iter(journal.read(database.folder)), None)
    with database.read() as connection:
        works = connection.sql("from works order by work").pl()
        (authors,) = connection.execute("select count(distinct author) from store.labels").fetchall()[0]
        paths = sorted(roots.load(connection))
        waiting, problems = _on_disk(connection, database.folder, last or journal.Entry())
        saved = freshness.check(connection)
    problems += [f"Study '{each.name}' failed: {each.failure}" for each in saved if each.failure]
    return Status(works, authors, paths, waiting, saved, last, list(dict.fromkeys(problems)))


def corrections_wait(connection: Connection, folder: Path) -> bool:
    """Whether the stored words are no longer those that the correction files ask for."""
    return not vocabulary.is_current(connection, Lexicon.load(folder))


def _on_disk(connection: Connection, folder: Path, last: journal.Entry) -> tuple[list[str], list[str]]:
    """What differs from the warehouse, and what is wrong."""
    waiting = []
    problems = [each for each in last.problems if not each.startswith("Study '")]  # those are looked at anew
    ingested = roots.load(connection)
    try:
        if ingested and corrections_wait(connection, folder):
            waiting.append("The corrections or word lists have changed.")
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
        "missing or moved": list(kept.keys() - files.keys()),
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
    return not same or file.labels != source.given
