"""Checks a user's filter on `documents`: that it is one condition, on columns and values that exist."""

import re
from collections.abc import Iterator
from typing import Any

import duckdb

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.store import quoting
from chat_db.store.sqltext import TEXT, Connection, identifier, literal


def columns(connection: Connection) -> list[str]:
    return list(connection.sql("from store.labels").columns)


def documents(connection: Connection, where: str) -> str:
    """A query for the ids of the documents that meet a condition. The connection loses its access to files."""
    if connection.execute("select current_setting('enable_external_access')").fetchall()[0][0]:
        connection.execute("set enable_external_access = false")  # the filter may be a colleague's
    query = f"select document_id from documents where ({where}\n)"
    try:
        if len(connection.extract_statements(query)) != 1:
            raise ChatDbError("--where takes one condition, such as \"author = 'Rashba'\".")
        connection.execute(f"describe {query}").fetchall()
    except duckdb.Error as error:
        hint = quoting.advice(error, query) or _hint(connection, where) or error
        raise ChatDbError(f"The filter `{where}` is not valid. {hint}") from error
    return query


def check_values(connection: Connection, where: str | None) -> None:
    """A misspelt name would leave its texts out, or in, without a word."""
    if where and (unknown := unknown_values(connection, where, in_subqueries=False)):
        raise ChatDbError(f"The filter `{where}` is not valid. {unknown[0]}")


def unknown_values(connection: Connection, sql: str, in_subqueries: bool = True) -> list[str]:
    """A sentence on each text that a label is compared with and never has. To exclude one is a fault only if it
    is nearly a known one, since what it names may have been removed."""
    labels = connection.sql("from store.labels")
    texts = {name for name, kind in zip(labels.columns, labels.types, strict=True) if kind.id == "varchar"}
    sentences = []
    for column, value, is_excluded in _comparisons(sql, in_subqueries):
        if column in texts - {"file"}:
            query = f"select distinct {identifier(column)} from store.labels where {identifier(column)} is not null"
            known = [each for (each,) in connection.execute(query).fetchall()]
            hint = did_you_mean(value, known) if value not in known else ""
            if hint.startswith("Did") or (hint and not is_excluded):
                sentences.append(f"There is no {column} '{value}'. {hint}")
    return sentences


def renamed(where: str, names: dict[str, dict[str, str]]) -> str:
    """The filter with the new names of some labels' values, and otherwise as it was typed."""

    def comparison(found: re.Match[str]) -> str:
        own = {literal(old): literal(new) for old, new in names.get(found[1].strip('"').lower(), {}).items()}
        return re.sub(TEXT, lambda text: own.get(text[0], text[0]), found[0])

    compared = rf"""(?i)("[^"]+"|\w+)\s*(?:=|<>|!=|(?:not\s+)?in\s*\()\s*{TEXT}(?:\s*,\s*{TEXT})*"""
    return re.sub(compared, comparison, where)


def _comparisons(sql: str, in_subqueries: bool) -> Iterator[tuple[str, str, bool]]:
    from sqlglot import exp

    tree = _parsed(sql)
    for node in tree.find_all(exp.EQ, exp.NEQ, exp.In, exp.NullSafeEQ, exp.NullSafeNEQ) if tree else []:
        sides = [node.this, *(node.expressions if isinstance(node, exp.In) else [node.expression])]
        column = next((each for each in sides if isinstance(each, exp.Column)), None)
        if column and (in_subqueries or not node.find_ancestor(exp.Select)):
            is_excluded = isinstance(node, exp.NEQ | exp.NullSafeNEQ) or bool(node.find_ancestor(exp.Not))
            yield from ((column.name.lower(), each.name, is_excluded) for each in sides if each.is_string)


def _hint(connection: Connection, where: str) -> str | None:
    from sqlglot import exp

    known, tree = [*columns(connection), "text"], _parsed(where)
    names = [column.name for column in tree.find_all(exp.Column)] if tree else []
    unknown = next((name for name in names if name.lower() not in known), None)
    return unknown and (
        f"`documents` has no column '{unknown}'. {did_you_mean(unknown, known)} "
        f"If it is a value, put it in single quotes."
    )


def _parsed(sql: str) -> Any:
    import sqlglot

    try:
        return sqlglot.parse_one(sql, "duckdb")
    except sqlglot.errors.SqlglotError:
        return None  # it does not parse all that DuckDB does
