"""What an export has to say of its origin, so that its figures can be cited and repeated."""

import json
import platform
import re
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

import polars as pl

from chat_db.service import freshness
from chat_db.store import relations
from chat_db.store.schema import Connection
from chat_db.studies import inputs

About = dict[str, Any]


def describe(connection: Connection, source: str, run_ids: list[int]) -> About:
    """The source, the corpus as it is now, and each of the runs with its state."""
    saved = {each.name: each for each in freshness.check(connection)} if run_ids else {}
    labels = [name for name in inputs.columns(connection) if name not in ("document_id", "file")]
    digest, documents, words = inputs.fingerprint(
        connection, inputs.Inputs(labels=labels, families=["affixes", "stems"])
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


def runs_behind(connection: Connection, query: str, frame: pl.DataFrame) -> list[int]:
    """The runs that a query's rows name, or else all that it could have read."""
    runs = connection.sql("select run_id, study, is_latest from runs").pl()
    if "run_id" in frame.columns and frame["run_id"].dtype.is_integer():
        return frame["run_id"].drop_nulls().unique().to_list()
    named = set(re.findall(r"\w+", query.lower()))
    results = {name for name, each in relations.relations().items() if each.layer == "results"}
    if "history" not in named:
        runs = runs.filter("is_latest")
    if "study" in frame.columns and frame["study"].dtype == pl.String:
        return runs.filter(pl.col("study").is_in(frame["study"].implode()))["run_id"].to_list()
    return runs["run_id"].to_list() if named & {"history", *results} else []
