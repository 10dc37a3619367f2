"""Saved studies as a TOML file, so that a colleague can repeat them.

Each `[[study]]` has a name, a kind and that kind's options. Its `[study.recorded]` tells what the
writer found and on which inputs, so that the reader learns whether their texts are the same.
"""

import json
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl
import tomli_w

from chat_db.decoding import decode
from chat_db.errors import ChatDbError, did_you_mean
from chat_db.outputs.targets import writing
from chat_db.store import fingerprints, freshness
from chat_db.store.database import Database
from chat_db.store.sqltext import Connection
from chat_db.studies import KINDS, study_class
from chat_db.studies.core import runs
from chat_db.studies.core.study import Study

HEADER = "# Studies for chat-db. Repeat them with `chat-db studies load FILE`, then `chat-db refresh`.\n"
RECORDED = ["finding", "fingerprint", "versions"]


@dataclass(frozen=True)
class Entry:
    name: str
    study: Study
    fingerprint: str | None  # of the inputs that the file's writer had


def save(database: Database, path: Path, names: list[str], force: bool = False) -> list[str]:
    """Writes the named studies, or all. Returns their names."""
    with database.read() as connection:
        studies = freshness.check(connection)
        latest = {row["study"]: row for row in connection.sql("from runs where is_latest").pl().to_dicts()}
    freshness.require(names, [each.name for each in studies])
    studies = [each for each in studies if each.name in names or not names]
    if not studies:
        raise ChatDbError("There are no saved studies yet. A study is saved when you run it.")
    parts = [HEADER]
    for each in studies:
        table = {"name": each.name, "kind": each.kind} | json.loads(
            each.parameters, object_hook=_without_nulls
        )
        run = latest.get(each.name)
        if run and run["parameters"] == each.parameters:
            versions = ", ".join(" ".join(pair) for pair in json.loads(run["versions"]).items())
            table["recorded"] = {name: run[name] for name in RECORDED} | {"versions": versions}
        # One at a time, since tomli_w would put a short study of a list on a single line.
        parts.append(tomli_w.dumps({"study": table}).replace("[study]", "[[study]]", 1))
    with writing(database, [path], force) as (draft,):
        draft.write_text("\n".join(parts), encoding="utf-8")
    return [each.name for each in studies]


def _without_nulls(options: dict[str, Any]) -> dict[str, Any]:
    """TOML has no null: an option that is not set is left out."""
    return {name: value for name, value in options.items() if value is not None}


def read(path: Path) -> list[Entry]:
    """The studies of a file, each checked as its command would check it."""
    try:
        text = decode(path.read_bytes())
        content = tomllib.loads(text)
        tables = content.pop("study", None)
        tables = [tables] if isinstance(tables, dict) else tables
        if content or not (tables and isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
            stray = f"'{next(iter(content))}' belongs to no study." if content else "It holds no study."
            raise ChatDbError(f"{stray} Begin each study with the line [[study]].")
        entries = [_entry(number, table) for number, table in enumerate(tables, 1)]
        names = [each.name for each in entries]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ChatDbError(f"Two studies are named '{twice}'.")
    except tomllib.TOMLDecodeError as error:
        raise ChatDbError(f"{path}: {error}. {_hint(text)} Nothing was changed.") from error
    except OSError as error:
        raise ChatDbError(f"Cannot read {path}: {error.strerror}. Nothing was changed.") from error
    except ChatDbError as error:
        raise ChatDbError(f"{path}: {error} Nothing was changed.") from error
    return entries


def _hint(text: str) -> str:
    if any(mark in text for mark in "“”‘’"):
        return 'A word processor may have curled the quotation marks: they must be straight (").'
    if any(mark in text for mark in "\u00a0\u200b\u200e\u200f\u202a\u202b\u202c"):
        return "The file has invisible marks or no-break spaces: type that line anew."
    return 'Write each option as name = "text", and a text with gershayim in single quotes: \'רשב"א\'.'


def _entry(number: int, table: dict[str, Any]) -> Entry:
    options = {key.lower().replace("-", "_"): value for key, value in table.items()}
    has_double = len(options) < len(table)
    name, kind, recorded = options.pop("name", None), options.pop("kind", None), options.pop("recorded", {})
    try:
        if has_double:
            raise ChatDbError("An option is given twice, in two spellings.")
        runs.check_name(name)
        if not isinstance(kind, str):
            raise ChatDbError(f"It needs a kind. {did_you_mean('', KINDS)}")
        if not isinstance(recorded, dict) or recorded.keys() - RECORDED:
            raise ChatDbError("Its options belong above the line [study.recorded].")
        study = study_class(kind.strip().lower()).parse(options)
    except ChatDbError as error:
        raise ChatDbError(f"Study {number}" + (f" ('{name}')" if name else "") + f": {error}") from error
    return Entry(name.strip(), study, recorded.get("fingerprint"))


def load(database: Database, path: Path, replace: bool = False) -> pl.DataFrame:
    """Saves the file's studies for the next refresh: all of them, or on any error none."""
    entries = read(path)
    database.require()
    with database.exclusive():
        with database.read() as connection:
            saved = runs.saved(connection)
            texts = [_compare_inputs(connection, path, each) for each in entries]
        actions = {}
        for each in entries:
            same = saved.get(each.name) == each.study
            actions[each.name] = "already saved" if same else "replaced" if each.name in saved else "added"
            if actions[each.name] == "replaced" and not replace:
                raise ChatDbError(
                    f"A study '{each.name}' is already saved, with other options. Nothing was changed. "
                    f"Rename it in {path}, or add --replace."
                )
        if new := [each for each in entries if actions[each.name] != "already saved"]:
            with database.write() as connection:
                for each in new:
                    runs.save_study(connection, each.name, each.study)
    kinds = [each.study.kind for each in entries]
    return pl.DataFrame(
        {"study": list(actions), "kind": kinds, "action": list(actions.values()), "inputs": texts}
    )


def _compare_inputs(connection: Connection, path: Path, entry: Entry) -> str:
    inputs = entry.study.inputs()
    try:
        digest = fingerprints.of_texts(connection, inputs)[0]
    except ChatDbError as error:
        raise ChatDbError(f"{path}: Study '{entry.name}': {error} Nothing was changed.") from error
    known = connection.sql("select work from works").pl()["work"]
    if absent := [
        work for work in inputs.named if inputs.only_named and work not in known and "@" not in work
    ]:
        raise ChatDbError(
            f"{path}: Study '{entry.name}' needs the work '{absent[0]}': ingest it first, or correct the name. "
            f"{did_you_mean(absent[0], known)} Nothing was changed."
        )
    if entry.fingerprint is None:
        return "none recorded"
    texts, _, method = str(entry.fingerprint).partition("-")
    if texts != digest:
        return "differ from those recorded"
    if method != fingerprints.of_method(entry.study.kind, inputs):
        return "same as recorded, but by another method"
    return "same as recorded"
