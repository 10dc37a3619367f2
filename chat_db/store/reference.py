"""Writes the schema reference from the comments and the lineage of sql/.

python -m chat_db.store.reference docs/schema.md
"""

import re
import sys
import tempfile
from pathlib import Path

from chat_db.store import relations
from chat_db.store.database import Database
from chat_db.store.relations import Relation
from chat_db.store.schema import Connection

LAYERS = {
    "corpus": "The corpus",
    "frequencies": "Frequencies",
    "questions": "Questions",
    "results": "Results of studies",
    "occurrences": "What the frequencies count",
}
INTRODUCTION = """# Schema

Generated from the comments and references in `sql/` by `python -m chat_db.store.reference docs/schema.md`.
DuckDB clients show the same comments. A name with brackets is a macro: `select * from samples(500)`.

Each result view shows the latest run of each study. The table of the same name in the schema `history` holds
all runs, by `run_id`. The schema `store` is chat-db's own, and may change between releases.
"""
# Stand-ins for the required arguments of macros, to learn their columns
_ARGUMENTS = {"n": "2", "size": "500", "passages": "null", "family": "'words'", "label": "'work'"}


def _columns(connection: Connection, relation: Relation) -> list[tuple[str, str]]:
    required = re.findall(r"(\w+)(?=[,)])", re.sub(r", \w+ := [^,)]+", "", relation.signature))
    call = f"({', '.join(_ARGUMENTS.get(name, repr(name)) for name in required)})" if required else ""
    return [row[:2] for row in connection.execute(f"describe from {relation.name}{call}").fetchall()]


def _section(connection: Connection, relation: Relation) -> str:
    reads = ", ".join(f"`{name}`" for name in relations.inputs(relation.name))
    lines = [f"### `{relation.name}{relation.signature}`", "", f"{relation.description} Reads {reads}.", ""]
    lines += ["| column | type | meaning |", "|---|---|---|"]
    for column, kind in _columns(connection, relation):
        lines.append(f"| `{column}` | {kind.lower()} | {relations.describe_column(relation.name, column)} |")
    return "\n".join(lines) + "\n"


def markdown() -> str:
    parts = [INTRODUCTION]
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder)).write() as connection:
        for layer, title in LAYERS.items():
            parts.append(f"## {title}\n")
            parts += [
                _section(connection, each) for each in relations.relations().values() if each.layer == layer
            ]
    return "\n".join(parts)


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(markdown(), encoding="utf-8")
