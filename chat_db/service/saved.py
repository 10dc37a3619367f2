"""Removes saved studies, with all that they left behind."""

import polars as pl

from chat_db.outputs.files import file_stem
from chat_db.service import freshness
from chat_db.store.database import Database
from chat_db.store.relations import result_tables
from chat_db.store.sqltext import one_of


def remove(database: Database, names: list[str]) -> pl.DataFrame:
    """Deletes the studies, their runs and their charts. Returns how many runs each had."""
    chosen = one_of("study", names)
    database.require()
    with database.write() as connection:
        freshness.require(names, freshness.names(connection))
        removed = connection.sql(
            "select study, count(run_id) as runs from store.studies left join history.runs using (study)"
            f" where {chosen} group by study order by study"
        ).pl()
        for table in result_tables():
            connection.execute(
                f"delete from history.{table} where run_id in (select run_id from history.runs where {chosen})"
            )
        connection.execute(
            f"delete from history.runs where {chosen}; delete from store.studies where {chosen}"
        )
    delete_charts(database, names)
    return removed


def delete_charts(database: Database, names: list[str]) -> None:
    for name in names:
        for ending in ("png", "svg"):
            for path in (database.folder / "charts").glob(f"{file_stem(name)}.*.{ending}"):
                path.unlink()
