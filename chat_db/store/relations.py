"""The files of sql/: what each defines, says of itself and refers to.

A file opens with comment lines. The first describe the relation, and `-- @column text` describes a
column. A column that is not described takes the description that it has in the relation's inputs.
"""

import hashlib
import re
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
SQL_FOLDER = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"  # wheel, checkout

_HEAD = re.compile(r"create (table|view|macro) ([\w.]+)(?:(\(.*?\)) as table| as)?", re.DOTALL)


@dataclass(frozen=True)
class Relation:
    """A table, view or table macro."""

    name: str
    kind: str
    signature: str
    layer: str
    description: str
    columns: dict[str, str]
    statement: str
    query: str


def _parse(path: Path) -> Relation:
    header, _, rest = path.read_text(encoding="utf-8").partition("\ncreate ")
    statement = "create " + rest
    head = _HEAD.match(statement)
    assert head, f"{path} creates no table, view or macro"
    lines = [line.removeprefix("-- ") for line in header.splitlines()]
    return Relation(
        name=head[2],
        kind=head[1],
        signature=head[3] or "",
        layer=path.parent.name,
        description=" ".join(line for line in lines if not line.startswith("@")),
        columns=dict(line[1:].split(" ", 1) for line in lines if line.startswith("@")),
        statement=statement,
        query="" if head[1] == "table" else statement[head.end() :],
    )


@cache
def relations() -> dict[str, Relation]:
    """Every relation of the warehouse, by name."""
    return {each.name: each for each in map(_parse, sorted(SQL_FOLDER.glob("*/*.sql")))}


def result_tables() -> list[str]:
    """The tables of the schema `history` that studies write."""
    stored = [name.removeprefix("history.") for name in relations() if name.startswith("history.")]
    return [name for name in stored if name != "runs"]


def fingerprint() -> str:
    """Changes whenever a file of sql/ does."""
    return hashlib.sha256(repr(relations()).encode()).hexdigest()[:16]


@cache
def inputs(name: str) -> list[str]:
    """The relations that this one reads directly."""
    import sqlglot
    from sqlglot import exp

    query = relations()[name].query
    if not query:
        return []
    tree = sqlglot.parse_one(query, dialect="duckdb")
    steps = {step.alias for step in tree.find_all(exp.CTE)}
    found = {".".join(filter(None, [table.db, table.this.name])) for table in tree.find_all(exp.Table)}
    return sorted(found.intersection(relations()) - steps)


def build_order() -> list[Relation]:
    """The relations, each after all that it reads."""
    order = TopologicalSorter({name: inputs(name) for name in relations()}).static_order()
    return [relations()[name] for name in order]


def describe_column(name: str, column: str) -> str | None:
    """A column's description: the relation's own, or else that of the nearest input that has one."""
    level = [name]
    fallback = None
    while level:
        for each in level:
            columns = relations()[each].columns
            if column in columns:
                return columns[column]
            fallback = fallback or columns.get("*")
        level = [source for each in level for source in inputs(each)]
    return fallback
