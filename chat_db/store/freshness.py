"""Whether each saved study's result still holds."""

import json
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any

import polars as pl

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.store import fingerprints
from chat_db.store.inputs import Inputs
from chat_db.store.sqltext import Connection

OTHER_METHOD = "It was run by another version of its method or models."


@dataclass(frozen=True)
class SavedStudy:
    name: str
    kind: str
    parameters: str  # as JSON
    error: str | None  # of its last attempt, as stored
    run_id: int | None  # its last good run
    ran_at: datetime | None
    finding: str | None
    due: str | None  # why it has to run; None if its result is current
    stored_due: str | None  # the same as of the last write, which is what SQL clients see
    fault: str | None  # why its inputs cannot even be looked at

    @property
    def options(self) -> dict[str, Any]:
        return json.loads(self.parameters)

    @property
    def failure(self) -> str | None:
        return (self.fault or self.error) if self.due else None

    @property
    def state(self) -> str:
        """current, stale, not run, failed, or `failed, stale` if an earlier result is kept."""
        if self.run_id is None:
            return "failed" if self.failure else "not run"
        return "failed, stale" if self.failure else "stale" if self.due else "current"

    @property
    def warning(self) -> str | None:
        """What a reader of its result has to be told."""
        if not self.due:
            return None
        if self.run_id is None:
            return f"It could not be run: {self.failure}" if self.failure else "It has not been run yet."
        if self.failure:
            return f"This is its last good result. It could not be run again: {self.failure}"
        return f"{self.due} `chat-db refresh` runs it again."


def check(connection: Connection, name: str | None = None) -> list[SavedStudy]:
    """The saved studies, or the named one."""
    rows = connection.sql("""
        select
            saved.* rename (due as stored_due), runs.run_id, runs.ran_at, runs.finding, runs.fingerprint,
            (runs.kind, runs.parameters) = (saved.kind, saved.parameters) as same_options
        from store.studies as saved
        left join runs on saved.study = runs.study and runs.is_latest
        order by saved.study
    """).pl()
    if name is not None:
        require([name], rows["study"].to_list())
        rows = rows.filter(study=name)

    @cache
    def of_texts(inputs: str) -> str:
        return fingerprints.of_texts(connection, Inputs(**json.loads(inputs)))[0]

    def why_due(row: dict) -> str | None:
        described = json.loads(row["inputs"])
        if not described.keys() <= Inputs.__annotations__.keys():  # by another release
            return OTHER_METHOD
        texts, method = of_texts(row["inputs"]), fingerprints.of_method(row["kind"], Inputs(**described))
        if not row["same_options"]:
            return (
                "Its options have changed since it was run." if row["run_id"] else "It has not been run yet."
            )
        if not row["fingerprint"].endswith(f"-{method}"):
            return OTHER_METHOD
        if not row["fingerprint"].startswith(texts):
            return "Its texts, labels or corrections have changed since it was run."
        return None

    studies = []
    for row in rows.iter_rows(named=True):
        try:
            due, fault = why_due(row), None
        except ChatDbError as error:
            due = fault = str(error)
        stored = {key: row[key] for key in SavedStudy.__annotations__ if key in row}
        studies.append(SavedStudy(name=row["study"], due=due, fault=fault, **stored))
    return studies


def record(connection: Connection) -> None:
    """Stores how each study stands, since a view can neither run a study's filter nor see its method."""
    for each in check(connection):
        if each.due != each.stored_due:
            connection.execute("update store.studies set due = ? where study = ?", [each.due, each.name])


def names(connection: Connection) -> list[str]:
    return [name for (name,) in connection.execute("select study from store.studies order by 1").fetchall()]


def require(wanted: list[str], known: list[str]) -> None:
    for name in wanted:
        if name not in known:
            raise ChatDbError(f"There is no saved study '{name}'. {did_you_mean(name, known)}")


def as_frame(studies: list[SavedStudy]) -> pl.DataFrame:
    rows = [(each.name, each.kind, each.state, each.ran_at, each.finding, each.failure) for each in studies]
    schema = pl.Schema(dict.fromkeys(("study", "kind", "state", "ran_at", "finding", "error"), pl.String))
    schema["ran_at"] = pl.Datetime()
    return pl.DataFrame(rows, schema=schema, orient="row")
