"""Carries polars frames into the warehouse."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import duckdb
import polars as pl

from chat_db.store.sqltext import Connection


@contextmanager
def incoming(connection: Connection, frame: pl.DataFrame) -> Iterator[None]:
    """Lets SQL read the frame under the name `incoming`."""
    connection.register("incoming", frame.to_arrow(compat_level=pl.CompatLevel.newest()))
    try:
        yield
    finally:
        with suppress(duckdb.Error):  # in a failed transaction, this must not hide the cause
            connection.unregister("incoming")


def append(connection: Connection, table: str, frame: pl.DataFrame) -> None:
    """Adds the rows, matching columns by name."""
    if not frame.is_empty():
        with incoming(connection, frame):
            connection.execute(f"insert into {table} by name from incoming")


def overwrite(connection: Connection, table: str, frame: pl.DataFrame) -> None:
    connection.execute(f"delete from {table}")
    append(connection, table, frame)
