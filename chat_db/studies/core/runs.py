"""Runs a study on a snapshot, and stores and loads its results."""

import json
import platform
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from importlib import import_module
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

import polars as pl

from chat_db.digests import LEARNING_LIBRARIES
from chat_db.errors import ChatDbError, did_you_mean
from chat_db.store import fingerprints
from chat_db.store.database import Database
from chat_db.store.relations import result_tables
from chat_db.store.sqltext import Connection
from chat_db.store.tables import append, incoming
from chat_db.studies import study_class
from chat_db.studies.core.exhibits import Exhibit
from chat_db.studies.core.findings import Findings, Tables
from chat_db.studies.core.study import Study

LIBRARIES = ["chat-db", "duckdb", "polars", *LEARNING_LIBRARIES]
MAX_NAME = 100


@dataclass(frozen=True)
class Result:
    """One run of a study. `result["metrics"]` is one of its tables."""

    study: Study
    run: dict[str, Any]  # its row of `runs`
    tables: Tables
    matrices: dict[str, tuple[int, pl.DataFrame]] = field(default_factory=dict)  # until it is stored
    charts: list[Path] = field(default_factory=list)  # the files that were drawn of it
    is_stale: bool = False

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
        shown = import_module(f"{type(self.study).__module__}.exhibits").exhibits(self.study, self.tables)
        return [each for each in shown if len(each.frame)]


def check_name(name: object) -> None:
    if not (isinstance(name, str) and name.strip() and name.isprintable() and len(name) <= MAX_NAME):
        raise ChatDbError(f"A study needs a name of 1 to {MAX_NAME} visible characters, such as meyuchasot.")


def compute(database: Database, study: Study) -> Result:
    """Runs the study and stores nothing. Other commands may write meanwhile."""
    from chat_db.studies.core.corpus import Corpus

    with database.read() as connection:
        inputs = study.inputs()
        corpus = Corpus(connection, inputs, database.progress)
        digest, documents, words = fingerprints.of_texts(connection, inputs)
        findings = Findings()
        import_module(f"{type(study).__module__}.run").run(study, corpus, findings)
    versions = {library: version(library) for library in LIBRARIES} | {"python": platform.python_version()}
    run = {
        "kind": study.kind,
        "ran_at": datetime.now(UTC).replace(tzinfo=None, microsecond=0),
        "parameters": study.model_dump_json(),
        "seed": study.seed,
        "versions": json.dumps(versions),
        "fingerprint": f"{digest}-{fingerprints.of_method(study.kind, inputs)}",
        "documents": documents,
        "words": words,
        "finding": " ".join(findings.sentences),
        "notes": findings.notes + corpus.notes,
    }
    return Result(study, run, findings.tables, corpus.matrices)


def saved(connection: Connection) -> dict[str, Study | None]:
    """The saved studies by name; None for one whose options this release does not take."""
    studies: dict[str, Study | None] = {}
    for name, kind, parameters in connection.sql("select study, kind, parameters from studies").fetchall():
        studies[name] = None
        with suppress(ChatDbError):
            studies[name] = study_class(kind).parse(json.loads(parameters))
    return studies


def _plain_name(study: Study) -> str:
    return re.sub(r"\W+", "-", study.title().lower()).strip("-")[: MAX_NAME - 5]


def is_default_name(name: str, study: Study) -> bool:
    return bool(re.fullmatch(rf"{_plain_name(study)}(-\d+)?", name))


def default_name(connection: Connection, study: Study) -> str:
    """The study's title, with a number if another question has that name."""
    taken = saved(connection)
    plain = _plain_name(study)
    own = (name for name in sorted(taken) if taken[name] == study and is_default_name(name, study))
    names = (f"{plain}-{number}" if number > 1 else plain for number in count(1))
    return next(own, None) or next(name for name in names if name not in taken)


def save_study(connection: Connection, name: str, study: Study) -> None:
    """Saves or replaces a study's definition, and clears its error."""
    connection.execute("delete from store.studies where study = ?", [name])
    connection.execute(
        "insert into store.studies (study, kind, parameters, inputs) values (?, ?, ?, ?)",
        [name, study.kind, study.model_dump_json(), json.dumps(asdict(study.inputs()))],
    )


def store(connection: Connection, result: Result, name: str) -> Result:
    """Adds a computed run to a draft of the warehouse, and returns it as it was stored."""
    (run_id,) = connection.execute("select coalesce(max(run_id), 0) + 1 from history.runs").fetchall()[0]
    save_study(connection, name, result.study)
    row = result.run | {"run_id": run_id, "study": name}
    append(connection, "history.runs", pl.DataFrame([row], schema_overrides={"notes": pl.List(pl.String)}))
    for table, frame in result.tables.items():
        append(connection, f"history.{table}", frame.with_columns(run_id=run_id))
    connection.execute("delete from store.matrices where study = ?", [name])
    for matrix, (size, spans) in result.matrices.items():
        with incoming(connection, spans):
            query = "insert into store.matrices select ?, ?, ?, list(incoming) from incoming"
            connection.execute(query, [name, matrix, size])
    return load(connection, name)


def load(connection: Connection, name: str, run_id: int | None = None) -> Result:
    """A study's latest run, or the given one."""
    query = "from history.runs where study = $1 and run_id = coalesce($2, run_id) order by run_id desc"
    rows = connection.sql(query, params=[name, run_id]).pl().to_dicts()
    if not rows:
        known = connection.sql("select distinct study from history.runs").pl()["study"]
        raise ChatDbError(f"There is no result of a study '{name}'. {did_you_mean(name, known)}")
    row = rows[0]
    own = (
        f"select * exclude (run_id) from history.{{}} where run_id = {row['run_id']}"  # in their stored order
    )
    tables = {table: connection.sql(own.format(table)).pl() for table in result_tables()}
    return Result(study_class(row["kind"]).parse(json.loads(row["parameters"])), row, tables)


def rename(connection: Connection, name: str, new: str) -> None:
    for table in ("store.matrices", "store.studies", "history.runs"):
        connection.execute(f"update {table} set study = ? where study = ?", [new, name])


def remove(connection: Connection, name: str) -> int:
    """Deletes a study from a draft of the warehouse, and returns how many runs it had."""
    own = "run_id in (select run_id from runs where study = ?)"
    for table in result_tables():
        connection.execute(f"delete from history.{table} where {own}", [name])
    for table in ("store.matrices", "store.studies"):
        connection.execute(f"delete from {table} where study = ?", [name])
    return connection.execute("delete from history.runs where study = ?", [name]).fetchall()[0][0]
