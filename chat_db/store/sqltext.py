"""Users' text inside SQL, where a parameter cannot stand, and DuckDB's text in our messages."""

import duckdb

Connection = duckdb.DuckDBPyConnection
TEXT = r"'(?:[^']|'')*'"  # what `literal` gives, as a pattern


def literal(value: str | None) -> str:
    return "null" if value is None else "'" + value.replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def cause(error: duckdb.Error) -> str:
    """The message, and nothing else if it is one that our own macros raise."""
    return str(error).removeprefix("Invalid Input Error: ")
