"""What an export has to say of its origin, so that its figures can be cited and repeated."""

import json
import platform
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

import polars as pl

from chat_db.store import filters, fingerprints, freshness, relations
from chat_db.store.inputs import Inputs
from chat_db.store.sqltext import Connection

About = dict[str, Any]


class Watched:
    """Frames that are read once. Afterwards `digest` tells as much of their runs as all of them would."""

    def __init__(self, frames: Iterable[pl.DataFrame]) -> None:
        self._frames = frames
        self._telling: list[pl.DataFrame] = []

    def __iter__(self) -> Iterator[pl.DataFrame]:
        for frame in self._frames:
            named = [
                each for each in frame if each.name in ("run_id", "study") and not each.dtype.is_nested()
            ]
            self._telling.append(
                pl.DataFrame(named).unique() if named else frame.head(0 if self._telling else 1)
            )
            yield frame

    @property
    def digest(self) -> pl.DataFrame:
        return pl.concat(self._telling, how="vertical_relaxed")


def describe(connection: Connection, source: str, run_ids: list[int]) -> About:
    """The source, the corpus as it is now, and each of the runs with its state."""
    saved = {each.name: each for each in freshness.check(connection)} if run_ids else {}
    labels = [name for name in filters.columns(connection) if name not in ("document_id", "file")]
    digest, documents, words = fingerprints.of_texts(
        connection, Inputs(labels=labels, families=["affixes", "stems"])
    )
    runs = connection.sql("from runs order by run_id").pl().filter(pl.col("run_id").is_in(run_ids)).to_dicts()
    for run in runs:
        study = saved.get(run["study"])
        warning = study and study.warning if run.pop("is_latest") else "A later run has taken its place."
        run |= {name: json.loads(run[name]) for name in ("parameters", "versions")}
        run |= {"ran_at": f"{run['ran_at'].isoformat()}Z", "stale": bool(warning), "warning": warning}
    versions = {name: version(name) for name in ("chat-db", "duckdb", "polars")}
    return {
        "source": source,
        "exported_at": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "versions": versions | {"python": platform.python_version()},
        "corpus": {"fingerprint": digest, "documents": documents, "words": words},
        "runs": runs,
    }


def warnings(about: About) -> list[str]:
    """A sentence for each study that has no current run in the export."""
    current = {run["study"] for run in about["runs"] if not run["stale"]}
    stale = {run["study"]: run["warning"] for run in about["runs"] if run["study"] not in current}
    return [f"The result of '{study}' is stale. {warning}" for study, warning in stale.items()]


def of_answer(connection: Connection, query: str, frame: pl.DataFrame) -> list[str]:
    """What to tell with a query's rows: a misspelt label that may be why there are none, and stale results."""
    unknown = filters.unknown_values(connection, query) if frame.width and frame.is_empty() else []
    return unknown + _stale_behind(connection, query, frame)


def _stale_behind(connection: Connection, query: str, frame: pl.DataFrame) -> list[str]:
    """A sentence for each stale study whose latest run a query has read."""
    if not (run_ids := runs_behind(connection, query, frame)):
        return []
    stale = [each for each in freshness.check(connection) if each.due and each.run_id in run_ids]
    return [f"The result of '{each.name}' is stale. {each.warning}" for each in stale]


def runs_behind(connection: Connection, query: str, frame: pl.DataFrame) -> list[int]:
    """The runs that a query's rows name, or else all that it could have read."""
    runs = connection.sql("select run_id, study, is_latest from runs").pl()
    if runs.is_empty():
        return []
    if "run_id" in frame.columns and frame["run_id"].dtype.is_integer():
        return frame["run_id"].drop_nulls().unique().to_list()
    reached = _reached(connection, query)
    runs = runs if "history" in reached else runs.filter("is_latest")
    studies = frame["study"] if frame.schema.get("study") == pl.String else pl.Series(dtype=pl.String)
    if len(named := runs.filter(pl.col("study").is_in(studies.implode()))):
        return named["run_id"].to_list()
    results = {name for name, each in relations.relations().items() if each.layer == "results"}
    if tables := reached.intersection(relations.result_tables()):
        filled = connection.sql(" union ".join(f"select run_id from history.{each}" for each in tables)).pl()
        runs = runs if reached & (results - tables) else runs.join(filled, on="run_id", how="semi")
    return runs["run_id"].to_list() if reached & {"history", *results} else []


def _reached(connection: Connection, query: str) -> set[str]:
    """The names in a query, and in the user's own views and macros that it names, to any depth."""
    definitions = connection.execute("""
        select view_name, sql from duckdb_views() where database_name = 'chat'
        union all select function_name, macro_definition from duckdb_functions() where database_name = 'chat'
    """).fetchall()
    waiting = [(name.lower(), text) for name, text in definitions if name not in relations.relations()]
    text = query.lower()
    while found := [each for each in waiting if re.search(rf"(?<!\w){re.escape(each[0])}(?!\w)", text)]:
        waiting = [each for each in waiting if each not in found]
        text += " " + " ".join(definition for _, definition in found).lower()
    return set(re.findall(r"\w+", text))


def lines(about: About) -> list[str]:
    """What a document of one study says of itself."""
    (run,) = about["runs"]
    origin = f"Study '{run['study']}', run by chat-db at {run['ran_at']} with the fingerprint {run['fingerprint']}."
    return [
        *(f"STALE: {each}" for each in warnings(about)),
        *run["finding"].splitlines(),
        *run["notes"],
        origin,
    ]
