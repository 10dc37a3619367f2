"""Stores runs together with their charts in the warehouse folder, and removes both.

Charts are drawn before their run is published and put in place after it, so a run that is killed while it
draws leaves the earlier result with the earlier charts.
"""

from dataclasses import replace
from datetime import UTC
from pathlib import Path

import polars as pl

from chat_db.errors import ChatDbError
from chat_db.files import file_stem, write_all
from chat_db.store import freshness
from chat_db.store.database import Database
from chat_db.store.freshness import SavedStudy
from chat_db.studies.core import runs
from chat_db.studies.core.runs import Result
from chat_db.studies.core.study import Study


def charts_of(database: Database, name: str) -> list[Path]:
    found = (database.folder / "charts").glob(f"{file_stem(name)}.*.*")
    return sorted(path for path in found if path.suffix in (".png", ".svg"))


def has_older_charts(database: Database, study: SavedStudy) -> bool:
    """Whether its charts are those of an earlier run, since the latest could not be drawn."""
    ran = study.ran_at.replace(tzinfo=UTC).timestamp() if study.ran_at else 0
    return any(path.stat().st_mtime < ran for path in charts_of(database, study.name))


class Drawing:
    """Charts that wait in memory, and what went wrong with others. No fault in a chart costs a result."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._pictures: dict[str, dict[str, bytes]] = {}
        self.problems: list[str] = []

    def draw(self, result: Result) -> None:
        from chat_db.outputs import charts

        try:
            self._pictures[result.name] = charts.pictures(result.name, result.exhibits())
        except Exception as error:
            self._failed(result.name, error)

    def put_in_place(self) -> None:
        for name, pictures in self._pictures.items():
            try:
                written = write_all(self._database.folder / "charts", pictures)
                for path in set(charts_of(self._database, name)) - set(written):
                    path.unlink()
            except OSError as error:
                self._failed(name, error)

    def _failed(self, name: str, error: Exception) -> None:
        self.problems.append(
            f"The charts of '{name}' could not be saved: {error!r}. Any that are there show an earlier run."
        )


def run(database: Database, study: Study, name: str | None, charts: bool) -> Result:
    """Runs and stores a study, and draws it if that is asked or was done before. If it fails, nothing is stored."""
    if name is not None:
        runs.check_name(name)
    result, drawing = runs.compute(database, study), Drawing(database)
    with database.exclusive():
        with database.write() as connection:
            result = runs.store(connection, result, name or runs.default_name(connection, study))
            if charts or charts_of(database, result.name):
                drawing.draw(result)
        drawing.put_in_place()
    if drawing.problems:
        raise ChatDbError(f"The result was stored. {drawing.problems[0]}")
    return replace(result, charts=charts_of(database, result.name))


def rename(database: Database, name: str, new: str | None) -> str:
    """Its runs and charts go with it. Without a new name it gets the default one, which is returned."""
    database.require()
    with database.write() as connection:
        saved = runs.saved(connection)
        freshness.require([name], list(saved))
        if new is None and (study := saved[name]):
            new = runs.default_name(connection, study)
        runs.check_name(new)
        if (new := str(new).strip()) != name and new in saved:
            raise ChatDbError(f"There is a study '{new}' already. Choose another name.")
        runs.rename(connection, name, new)
    for path in charts_of(database, name):
        path.replace(path.with_name(file_stem(new) + path.name.removeprefix(file_stem(name))))
    return new


def remove(database: Database, names: list[str]) -> pl.DataFrame:
    """Deletes the studies, their runs and their charts. Returns how many runs each had."""
    database.require()
    with database.write() as connection:
        freshness.require(names, freshness.names(connection))
        removed = [(name, runs.remove(connection, name)) for name in sorted(set(names))]
    for name, _ in removed:
        for path in charts_of(database, name):
            path.unlink()
    return pl.DataFrame(removed, schema=["study", "runs"], orient="row")
