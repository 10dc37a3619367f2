"""The files of sql/: what each defines, says of itself and refers to.

A file opens with comment lines. The first describe the relation, and `-- @column text` describes a
column. A column that is not described takes the description that it has in the relation's inputs.
"""

import re
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter

from chat_db.digests import SQL_FOLDER

_HEAD = re.compile(r"create (table|view|macro) ([\w.]+)(?:(\(.*?\)) as table| as)?", re.DOTALL)
_LATEST = """-- {grain}, from the study's latest run.
create view {name} as
select runs.study, results.* from history.{name} as results
inner join runs on results.run_id = runs.run_id where runs.is_latest"""  # each result table has this view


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


def _parse(text: str, layer: str) -> Relation:
    header, _, rest = text.partition("\ncreate ")
    statement = "create " + rest
    head = _HEAD.match(statement)
    assert head, f"{header} creates no table, view or macro"
    lines = [line.removeprefix("-- ") for line in header.splitlines()]
    return Relation(
        name=head[2],
        kind=head[1],
        signature=" ".join((head[3] or "").split()).replace("( ", "(").replace(" )", ")"),
        layer=layer,
        description=" ".join(line for line in lines if not line.startswith("@")),
        columns=dict(line[1:].split(" ", 1) for line in lines if line.startswith("@")),
        statement=statement,
        query="" if head[1] == "table" else statement[head.end() :],
    )


@cache
def relations() -> dict[str, Relation]:
    """Every relation of the warehouse, by name."""
    found = [_parse(path.read_text("utf-8"), path.parent.name) for path in sorted(SQL_FOLDER.glob("*/*.sql"))]
    for table in [each for each in found if each.layer == "history" and each.name != "history.runs"]:
        grain = table.description.replace("per run,", "per study,").removesuffix(".")
        found.append(_parse(_LATEST.format(grain=grain, name=table.name.removeprefix("history.")), "results"))
    return {each.name: each for each in found}


def result_tables() -> list[str]:
    """The tables of the schema `history` that studies write."""
    stored = [name.removeprefix("history.") for name in relations() if name.startswith("history.")]
    return [name for name in stored if name != "runs"]


def families() -> dict[str, Relation]:
    """The families of features, by the names that `occurrences` and `--features` take."""
    own = (each for each in relations().values() if each.layer == "families")
    return {each.name.removeprefix("families.").replace("_", "-"): each for each in own}


@cache
def inputs(name: str) -> list[str]:
    """The relations that this one reads directly."""
    import sqlglot
    from sqlglot import exp

    if name == "occurrences":  # it makes the name of what it reads
        return [each.name for each in families().values()]
    query = relations()[name].query
    if not query:
        return []
    tree = sqlglot.parse_one(query, dialect="duckdb")
    steps = {step.alias for step in tree.find_all(exp.CTE)}
    found = {".".join(filter(None, [table.db, table.this.name])) for table in tree.find_all(exp.Table)}
    return sorted({each.removeprefix("main.") for each in found - steps}.intersection(relations()))


def build_order() -> list[Relation]:
    """The relations, each after all that it reads."""
    order = TopologicalSorter({name: inputs(name) for name in relations()}).static_order()
    return [relations()[name] for name in order]


def describe_column(name: str, column: str) -> str | None:
    """A column's description: the relation's own, or else that of the nearest input that has one."""
    level = [name, "occurrences"] if relations()[name].layer == "families" else [name]
    fallback = None
    while level:
        for each in level:
            columns = relations()[each].columns
            if column in columns:
                return columns[column]
            fallback = fallback or columns.get("*")
        level = [source for each in level for source in inputs(each)]
    return fallback
