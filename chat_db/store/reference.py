"""Describes the relations from the comments and the lineage of sql/: for the console, and as a reference.

python -m chat_db.store.reference docs/schema.md
"""

import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from chat_db.store import relations
from chat_db.store.database import Database
from chat_db.store.relations import Relation
from chat_db.store.sqltext import Connection

LAYERS = {
    "corpus": "The corpus",
    "search": "Search",
    "questions": "Questions",
    "frequencies": "Frequencies",
    "results": "Results of studies",
    "samples": "Samples",
    "alignment": "Shared text",
    "occurrences": "What the frequencies count",
}
OWN = "Your own"
INTRODUCTION = """# Schema

What can I ask about? `chat-db sql "describe works"` lists a view's columns, and this page says what each means.

It is generated from the comments and references in `sql/` by `python -m chat_db.store.reference docs/schema.md`.
DuckDB clients show the same comments. A name with brackets is a macro: `select * from samples(500)`.

Each result view shows the latest run of each study. The table of the same name in the schema `history` holds
all runs, by `run_id`. The schema `store` is chat-db's own, and may change between releases.
"""
# Stand-ins for the required arguments of macros, to learn their columns
_ARGUMENTS = {"n": "2", "size": "500", "passages": "null", "family": "'words'", "label": "'work'"}
_ARGUMENTS |= {"spans": "null", "document_ids": "null", "places": "null"}


@dataclass(frozen=True)
class Described:
    name: str
    signature: str
    description: str | None
    columns: list[tuple[str, str, str | None]]  # name, type, description


def described(connection: Connection) -> dict[str, list[Described]]:
    """The relations by group: ours as sql/ describes them, and the scholar's as their comments do."""
    ours = relations.relations()
    stored = connection.execute("""
        with described as (
            select database_name, schema_name, table_name, comment from duckdb_tables()
            union all select database_name, schema_name, view_name, comment from duckdb_views()
        )
        select
            if(schema_name = 'main', '', schema_name || '.') || table_name,
            described.comment,
            list((column_name, lower(data_type), columns.comment) order by column_index)
        from described join duckdb_columns() as columns using (database_name, schema_name, table_name)
        where database_name = 'chat' group by all
    """).fetchall()
    found = [Described(name, "", comment, columns) for name, comment, columns in stored]
    found += [
        Described(
            each.name,
            each.signature,
            each.description,
            [(name, "", text) for name, text in each.columns.items() if name != "analysis"],
        )
        for each in ours.values()
        if each.kind == "macro"
    ]
    groups: dict[str, list[Described]] = {title: [] for title in [*LAYERS.values(), OWN]}
    for each in sorted(found, key=lambda each: each.name):
        layer = ours[each.name].layer if each.name in ours else OWN
        if not each.name.startswith("store."):
            groups.setdefault(LAYERS.get(layer, layer.capitalize()), []).append(each)
    return {title: group for title, group in groups.items() if group}


def _columns(connection: Connection, relation: Relation) -> list[tuple[str, str]]:
    required = re.findall(r"(\w+)(?=[,)])", re.sub(r", \w+ := [^,)]+", "", relation.signature))
    call = f"({', '.join(_ARGUMENTS.get(name, repr(name)) for name in required)})" if required else ""
    return [row[:2] for row in connection.execute(f"describe from {relation.name}{call}").fetchall()]


def _section(connection: Connection, relation: Relation) -> str:
    reads = ", ".join(f"`{name}`" for name in relations.inputs(relation.name))
    lines = [f"### `{relation.name}{relation.signature}`", "", f"{relation.description} Reads {reads}.", ""]
    lines += ["| column | type | meaning |", "|---|---|---|"]
    for column, kind in _columns(connection, relation) if relation.name != "or_advice" else [("*", "any")]:
        lines.append(f"| `{column}` | {kind.lower()} | {relations.describe_column(relation.name, column)} |")
    return "\n".join(lines) + "\n"


def markdown() -> str:
    parts = [INTRODUCTION]
    with tempfile.TemporaryDirectory() as folder, Database(Path(folder)).write() as connection:
        for layer, title in LAYERS.items():
            parts.append(f"## {title}\n")
            parts += [
                _section(connection, each)
                for each in relations.relations().values()
                if each.layer == layer and not each.name.startswith("store.")
            ]
    parts.append("## Families of features\n\n| family | counts |\n|---|---|")
    parts += [f"| `{name}` | {each.description} |" for name, each in relations.families().items()]
    return "\n".join(parts) + "\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(markdown(), encoding="utf-8")
