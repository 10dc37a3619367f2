"""Runs a study on a snapshot, and stores and loads its results."""

import json
import platform
import re
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

import polars as pl

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.store.database import Database
from chat_db.store.relations import result_tables
from chat_db.store.schema import Connection
from chat_db.store.tables import append
from chat_db.studies import study_class
from chat_db.studies.base import Study, Tables
from chat_db.studies.corpus import Corpus
from chat_db.studies.exhibits import Exhibit
from chat_db.studies.inputs import fingerprint

LIBRARIES = ["chat-db", "duckdb", "polars", "numpy", "scikit-learn"]


@dataclass(frozen=True)
class Result:
    """One run of a study. `result["metrics"]` is one of its tables."""

    study: Study
    run: dict[str, Any]  # its row of `runs`
    tables: Tables

    def __getitem__(self, table: str) -> pl.DataFrame:
        return self.tables[table]

    @property
    def name(self) -> str:
        return self.run["study"]

    @property
    def finding(self) -> str:
        return self.run["finding"]

    @property
    def notes(self) -> list[str]:
        return self.run["notes"]

    def exhibits(self) -> list[Exhibit]:
        return self.study.show(self.tables)


def compute(database: Database, study: Study, name: str | None = None) -> Result:
    """Runs the study and stores nothing. Other commands may write meanwhile."""
    if name is not None and not (name.strip() and name.isprintable() and len(name) <= 100):
        raise ChatDbError("A study's name is one line of 1 to 100 characters.")
    with database.read() as connection:
        connection.execute("set enable_external_access = false")  # the filter may be a colleague's
        inputs = study.inputs()
        digest, documents, words = fingerprint(connection, inputs)
        corpus = Corpus(connection, inputs, database.progress)
        findings = study.run(corpus)
    versions = {library: version(library) for library in LIBRARIES} | {"python": platform.python_version()}
    run = {
        "study": name or re.sub(r"\W+", "-", study.default_name().lower()).strip("-")[:100],
        "kind": study.kind,
        "ran_at": datetime.now(UTC).replace(tzinfo=None, microsecond=0),
        "parameters": study.model_dump_json(),
        "seed": study.seed,
        "versions": json.dumps(versions),
        "fingerprint": digest,
        "documents": documents,
        "words": words,
        "finding": findings.finding,
        "notes": findings.notes + corpus.notes,
    }
    return Result(study, run, findings.tables)


def save_study(connection: Connection, name: str, study: Study) -> None:
    """Saves or replaces a study's definition, and clears its error."""
    connection.execute("delete from store.studies where study = ?", [name])
    connection.execute(
        "insert into store.studies (study, kind, parameters, inputs) values (?, ?, ?, ?)",
        [name, study.kind, study.model_dump_json(), json.dumps(asdict(study.inputs()))],
    )


def store(connection: Connection, result: Result) -> Result:
    """Adds a computed run to a draft of the warehouse, and returns it as it was stored."""
    (run_id,) = connection.execute("select coalesce(max(run_id), 0) + 1 from history.runs").fetchall()[0]
    save_study(connection, result.name, result.study)
    row = pl.DataFrame([result.run | {"run_id": run_id}], schema_overrides={"notes": pl.List(pl.String)})
    append(connection, "history.runs", row)
    for table, frame in result.tables.items():
        append(connection, f"history.{table}", frame.with_columns(run_id=run_id))
    return load(connection, result.name)


def run(database: Database, study: Study, name: str | None = None) -> Result:
    """Runs, stores and saves a study. If it fails, nothing is stored."""
    result = compute(database, study, name)
    with database.write() as connection:
        return store(connection, result)


def load(connection: Connection, name: str, run_id: int | None = None) -> Result:
    """A study's latest run, or the given one."""
    query = (
        "from history.runs where study = $1 and run_id = coalesce($2, run_id) order by run_id desc limit 1"
    )
    rows = connection.sql(query, params=[name, run_id]).pl().to_dicts()
    if not rows:
        known = connection.sql("select distinct study from history.runs").pl()["study"]
        raise ChatDbError(f"There is no result of a study '{name}'. {did_you_mean(name, known)}")
    row = rows[0]
    tables = {
        table: connection.sql(
            f"select * exclude (run_id) from history.{table} where run_id = {row['run_id']} order by rowid"
        ).pl()
        for table in result_tables()
    }
    return Result(study_class(row["kind"]).parse(json.loads(row["parameters"])), row, tables)
