"""Labels that a scholar has changed: a file in the warehouse folder, which wins over all other sources."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from chat_db.errors import ChatDbError
from chat_db.readers import grids
from chat_db.readers.amending import unguarded
from chat_db.readers.labelling import clean
from chat_db.readers.names import tidy
from chat_db.readers.storage import explained
from chat_db.store import schema
from chat_db.store.sqltext import Connection

FILE = "label_edits.csv"
COLUMNS = ("work", "witness", "label", "value")
FIXED = ("passage", "file")  # they differ from document to document

Labels = dict[str, str]
Key = tuple[str, str]  # a work and its witness, as their files and metadata name them


def key_of(given: Labels) -> Key:
    """A file's name may have invisible marks, which a cell of the edits loses."""
    return tidy(given["work"]), tidy(given.get("witness") or "")


def checked(label: str, value: str) -> tuple[str, str]:
    """As a table of metadata would be read. An empty value clears the label."""
    label = tidy(label).lower()
    if not label or label in FIXED:
        raise ChatDbError(f"The label '{label}' cannot be edited." if label else "A label needs a name.")
    value = clean(grids.Row(0, {label: value})).cells.get(label, "")
    if label == "work" and not value:
        raise ChatDbError("A work needs a name.")
    return label, value


@dataclass
class Edits:
    values: dict[Key, Labels] = field(default_factory=dict)
    lines: dict[int, tuple[Key, str]] = field(default_factory=dict, compare=False)  # what each row is about

    def applied(self, given: Labels) -> Labels:
        edited = given | self.values.get(key_of(given), {})
        return {name: value for name, value in edited.items() if value}


def read(folder: Path) -> Edits:
    path, edits = folder / FILE, Edits()
    try:
        with explained():
            data = path.read_bytes() if path.exists() else b""
        rows = grids.read(data, "label", path) if data.strip() else []
    except ChatDbError as problem:
        raise ChatDbError(f"{path}: {problem}") from None
    for row in rows:
        work, witness, *cells = (unguarded(tidy(row.cells.get(name, ""))) for name in COLUMNS)
        try:
            if not work or "value" not in row.columns:
                raise ChatDbError(f"It needs a work, under the header {','.join(COLUMNS)}.")
            label, value = checked(*cells)
            if edits.values.setdefault((work, witness), {}).setdefault(label, value) != value:
                raise ChatDbError(f"An earlier row gives '{work}' another {label}.")
        except ChatDbError as problem:
            raise ChatDbError(f"{path}, line {row.number}: {problem} Correct or delete the row.") from None
        edits.lines[row.number] = (work, witness), label
    return edits


def stored(connection: Connection) -> Edits:
    """Those that the warehouse's labels were made with."""
    rows = json.loads(schema.settings(connection).get("label_edits", "[]"))
    return Edits({(work, witness): labels for (work, witness), labels in rows})


def store(connection: Connection, edits: Edits) -> None:
    schema.set_setting(connection, "label_edits", json.dumps(list(edits.values.items())))
