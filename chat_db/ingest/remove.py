"""Takes works out of the warehouse, and remembers to keep them out."""

from collections import defaultdict
from pathlib import Path

import polars as pl

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.hebrew.lexicon import Lexicon
from chat_db.ingest import labels, sources
from chat_db.ingest.overlaps import SAME_WORK, earlier_self
from chat_db.ingest.prepare import Prepared
from chat_db.ingest.report import by_work
from chat_db.ingest.roots import is_under
from chat_db.ingest.sources import Source
from chat_db.ingest.writer import SECTION_NAMES, Writer
from chat_db.store import fingerprints
from chat_db.store.database import Database
from chat_db.store.sqltext import Connection


def remove(database: Database, names: list[str]) -> pl.DataFrame:
    """Removes works, parts, or the files at or under paths, and returns what went, by work."""
    database.require()
    lexicon = Lexicon.load(database.folder)
    with database.write() as connection:
        known = sources.load(connection)
        table = labels.build(connection, known)
        going = table.clear()
        for name in names:
            documents, by_path = _matching(connection, table, name)
            going = pl.concat([going, table.join(documents, on="document_id", how="semi")])
            for source_id, each in documents.select("source_id", "work").unique().sort("work").rows():
                known[source_id].removed.append(each)
                known[source_id].by_path = by_path
        Writer(connection, lexicon).finish(known)
    return by_work(going.unique("document_id"))


def _by_name(known: dict[int, Source]) -> dict[str, list[tuple[Source, str]]]:
    """What each source remembers as removed, under the name of a work, or of its parts."""
    found = defaultdict(list)
    for source in known.values():
        for entry in source.removed:
            work = entry.split("@")[1] or source.labels["work"] if entry[0] == "@" else ""
            found[f"Parts of {work}" if work else entry].append((source, entry))
    return found


def is_there(address: str) -> bool:
    """Whether a file is on the disk, or the archive that it lay in."""
    return any(each.is_file() for each in [Path(address), *Path(address).parents])


def removed(database: Database) -> pl.DataFrame:
    with database.read() as connection:
        found = _by_name(sources.load(connection))
    files = {name: sorted({source.address for source, _ in own}) for name, own in sorted(found.items())}
    rows = [(name, own, all(map(is_there, own))) for name, own in files.items()]
    return pl.DataFrame(
        rows, {"work": pl.String, "files": pl.List(pl.String), "restorable": pl.Boolean}, orient="row"
    )


def take_back(known: dict[int, Source], names: list[str]) -> list[str]:
    """Lets the sources forget that these were removed, and returns their addresses."""
    found, addresses = _by_name(known), []
    for name in names:
        if name not in found:
            raise ChatDbError(f"No work '{name}' was removed. {did_you_mean(name, found)}")
        for source, entry in found[name]:
            if not is_there(source.address):
                raise ChatDbError(
                    f"'{name}' cannot come back, as {source.address} is missing. Nothing was changed."
                )
            source.restore([entry])
            addresses.append(source.address)
    return addresses


def reconsider(connection: Connection, source: Source, new: Prepared, is_stored: bool) -> None:
    """A removed file has changed. An edited text stays out; another is taken, unless it is labelled as the work."""
    stated = {each.labels.get("work") for each in new.book.documents} | {
        (new.book.labels | new.file.labels).get("work")
    }
    works = sorted(filter(None, stated))
    if new.forms_digest == source.forms_digest or earlier_self(
        connection, new.sketch, [source.source_id], SAME_WORK
    ):
        if not is_stored:
            source.removed = list(
                dict.fromkeys([*source.removed, source.labels["work"], *works * source.by_path])
            )
    elif source.by_path or not (works or source.is_page):
        source.removed, source.by_path, source.kept = [], False, {}


def _matching(connection: Connection, table: pl.DataFrame, name: str) -> tuple[pl.DataFrame, bool]:
    """The documents, with what their sources are to remember as their `work`; and whether the name is a path."""
    if len(work := table.filter(pl.col("work") == name)):
        return work, False
    path = Path(name).expanduser().resolve()
    if name and (files := [file for file in table["file"].unique() if is_under(file, path)]):
        return table.filter(pl.col("file").is_in(files)), True
    sections = connection.sql(SECTION_NAMES).pl()
    part = sections.join(fingerprints.documents_of(connection, name), on="document_id", how="semi")
    if part.is_empty():
        hint = did_you_mean(name.partition("@")[0], table["work"].unique())
        raise ChatDbError(f"There is no work or ingested file '{name}'. {hint}")
    if len(sections.join(part, on=["source_id", "work"], how="semi")) > len(part):
        raise ChatDbError(f"Passages outside '{name}' have the names of some inside. Delete it in its file.")
    return part, False
