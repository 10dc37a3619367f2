"""Whether each saved study's result is still that of the corpus. Imports no study and no learner."""

import json
from dataclasses import dataclass
from datetime import datetime
from functools import cache

import polars as pl

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.store.schema import Connection
from chat_db.studies.inputs import Inputs, fingerprint


@dataclass(frozen=True)
class SavedStudy:
    name: str
    kind: str
    parameters: str  # as JSON
    error: str | None  # of its last attempt, as stored
    failed_at: datetime | None
    run_id: int | None  # its last good run
    ran_at: datetime | None
    finding: str | None
    due: str | None  # why it has to run; None if its result is current
    fault: str | None  # why its inputs cannot even be looked at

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
    """The saved studies, or the named one. The connection loses its access to files."""
    if connection.execute("select current_setting('enable_external_access')").fetchall()[0][0]:
        connection.execute("set enable_external_access = false")  # a filter may be a colleague's
    rows = connection.sql("""
        select
            saved.*, runs.run_id, runs.ran_at, runs.finding, runs.fingerprint,
            (runs.kind, runs.parameters) = (saved.kind, saved.parameters) as same_options
        from store.studies as saved
        left join runs on saved.study = runs.study and runs.is_latest
        order by saved.study
    """).pl()
    if name is not None:
        require([name], rows["study"].to_list())
        rows = rows.filter(study=name)

    @cache
    def digest(inputs: str) -> str | None:
        try:
            described = Inputs(**json.loads(inputs))
        except TypeError:  # described by another release; a new run describes them anew
            return None
        return fingerprint(connection, described)[0]

    studies = []
    for row in rows.iter_rows(named=True):
        due = fault = None
        try:
            if digest(row["inputs"]) != row["fingerprint"]:
                due = "Its texts, labels or corrections have changed since it was run."
        except ChatDbError as error:
            due = fault = str(error)
        if not row["same_options"]:
            due = "Its options have changed since it was run."
        stored = {key: row[key] for key in SavedStudy.__annotations__ if key in row}
        studies.append(SavedStudy(name=row["study"], due=due, fault=fault, **stored))
    return studies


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
