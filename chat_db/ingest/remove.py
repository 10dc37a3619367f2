"""Takes works out of the warehouse, and remembers to keep them out."""

from pathlib import Path

import polars as pl

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.hebrew.lexicon import Lexicon
from chat_db.ingest import labels, sources
from chat_db.ingest.report import by_work
from chat_db.ingest.roots import is_under
from chat_db.ingest.writer import Writer
from chat_db.store.database import Database


def remove(database: Database, names: list[str]) -> pl.DataFrame:
    """Removes works, or the files at or under paths, and returns what went, by work."""
    database.require()
    lexicon = Lexicon.load(database.folder)
    with database.write() as connection:
        known = sources.load(connection)
        table = labels.build(connection, known)
        going = pl.concat([table.clear(), *(_matching(table, name) for name in names)]).unique("document_id")
        for source_id, work in going.select("source_id", "work").unique().sort("work").iter_rows():
            known[source_id].removed.append(work)
            known[source_id].by_path = work not in names
        Writer(connection, lexicon).finish(known)
    return by_work(going)


def _matching(table: pl.DataFrame, name: str) -> pl.DataFrame:
    if len(work := table.filter(pl.col("work") == name)):
        return work
    path = Path(name).expanduser().resolve()
    if name and (files := [file for file in table["file"].unique() if is_under(file, path)]):
        return table.filter(pl.col("file").is_in(files))
    raise ChatDbError(
        f"There is no work or ingested file '{name}'. {did_you_mean(name, table['work'].unique())}"
    )
