"""Users' text inside SQL, where a parameter cannot stand."""

from collections.abc import Iterable


def literal(value: str | None) -> str:
    return "null" if value is None else "'" + value.replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def one_of(column: str, values: Iterable[str]) -> str:
    """A condition that the column has one of the values."""
    return f"{identifier(column)} in ({', '.join(map(literal, values)) or 'null'})"
