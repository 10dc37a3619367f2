"""Ad-hoc SQL. A query reads a snapshot; a statement that writes is all or nothing, like every write."""

import re
import threading
from collections.abc import Iterator, Sequence
from typing import Any

import duckdb
import polars as pl
from duckdb.sqltypes import DuckDBPyType

from chat_db.errors import ChatDbError
from chat_db.store import quoting, schema
from chat_db.store.database import Database
from chat_db.store.sqltext import Connection, cause

BATCH_ROWS = 32_768
_NATIVE = {"boolean", "varchar", "date", "time", "timestamp", "float", "double", "decimal", "enum"}


def _readable_type(kind: DuckDBPyType, is_key: bool = False) -> DuckDBPyType:
    """The type with text in place of each part that polars lacks, however deep."""
    if kind.id in _NATIVE or kind.id.endswith(("int", "integer")):
        return kind
    if is_key or kind.id not in ("list", "array", "struct", "map"):
        return DuckDBPyType("varchar")
    parts: dict[str, Any] = dict(kind.children)
    if kind.id == "map":
        return duckdb.map_type(_readable_type(parts["key"], is_key=True), _readable_type(parts["value"]))
    if kind.id == "array":
        return duckdb.array_type(_readable_type(parts["child"]), parts["size"])
    if kind.id == "list":
        return duckdb.list_type(_readable_type(parts["child"]))
    return duckdb.struct_type({name: _readable_type(part) for name, part in parts.items()})


def _readable(column: str, kind: DuckDBPyType) -> str:
    readable = _readable_type(kind)
    value = column if readable == kind else f"{column}::{readable}"
    if not re.search(r"\b(?:DATE|TIMESTAMP)\b", str(readable)):
        return value
    refusal = "error('An infinite date cannot be shown. Cast it to varchar.')"
    return f"case when contains({column}::varchar, 'infinity') then {refusal} else {value} end"


def _projected(relation: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    return relation.project(
        ", ".join(f"{_readable(f'#{i + 1}', kind)} as c{i}" for i, kind in enumerate(relation.types))
    )


def _finished(relation: duckdb.DuckDBPyRelation, frame: pl.DataFrame) -> pl.DataFrame:
    for index in (i for i, kind in enumerate(relation.types) if kind.id == "hugeint"):
        whole = frame[f"c{index}"].cast(pl.Int64, strict=False)
        if whole.null_count() == frame[f"c{index}"].null_count():
            frame = frame.with_columns(whole)
    names: list[str] = []
    for name in relation.columns:
        while name in names:
            name += "_"
        names.append(name)
    frame.columns = names
    return frame


def to_frame(relation: duckdb.DuckDBPyRelation | None) -> pl.DataFrame:
    """The rows as a frame. Sums come as whole numbers, and types that polars lacks as text."""
    if relation is None or not relation.columns:
        return pl.DataFrame()
    return _finished(relation, _projected(relation).pl())


def to_frames(relation: duckdb.DuckDBPyRelation | None) -> Iterator[pl.DataFrame]:
    """The same in one batch or more, as they are computed. The connection is busy until the last.

    All but the last have BATCH_ROWS or more, however DuckDB cuts them. In one, a sum beyond 64 bits is a decimal.
    """
    if relation is None or not relation.columns:
        yield pl.DataFrame()
        return
    with _projected(relation).to_arrow_reader(BATCH_ROWS) as reader:
        waiting = pl.DataFrame(reader.schema.empty_table())
        try:
            for frame in map(pl.DataFrame, reader):
                if len(waiting) >= BATCH_ROWS and len(frame):
                    yield _finished(relation, waiting.rechunk())
                    waiting = waiting.clear()
                waiting = waiting.vstack(frame)
        except OSError as error:  # as Arrow passes on the query's own
            raise duckdb.Error(str(error)) from error
    yield _finished(relation, waiting)


def without_last_semicolon(query: str) -> str:
    """DuckDB builds no relation on a query that has a comment after its semicolon."""
    text = query.encode()
    for place, kind in reversed(duckdb.tokenize(query)):
        if text[place] != ord(";") and kind != duckdb.token_type.comment:
            break
        text = text[:place]
    return text.decode()


def read(database: Database, query: str, parameters: Sequence[object], seconds: float | None) -> pl.DataFrame:
    with database.read() as connection:
        return limited(connection, query, parameters, seconds)


def limited(
    connection: Connection, query: str, parameters: Sequence[object], seconds: float | None
) -> pl.DataFrame:
    timer = threading.Timer(seconds or threading.TIMEOUT_MAX, connection.interrupt)
    timer.daemon = True
    timer.start()
    try:
        return connection.sql(query, params=parameters or None).pl()
    except duckdb.InterruptException as error:
        raise ChatDbError(
            f"The search was stopped after {seconds:g} seconds. Seek something less common, "
            "or start `chat-db serve` with a higher --query-seconds."
        ) from error
    except duckdb.Error as error:
        raise ChatDbError(cause(error)) from error
    finally:
        timer.cancel()


def run(database: Database, query: str, in_batches: bool = False) -> Iterator[pl.DataFrame]:
    """The result of the last statement: one frame, or if it only reads perhaps several."""
    try:
        if not duckdb.extract_statements(query):
            raise ChatDbError('The query is empty. Try: chat-db sql "from works"')
        try:
            with database.read() as connection:
                relation = connection.sql(without_last_semicolon(query))
                yield from to_frames(relation) if in_batches else [to_frame(relation)]
            return
        except duckdb.Error as error:
            if "read-only mode" not in str(error):
                raise
        with database.write() as connection:
            before = _own_state(connection, query)
            result = to_frame(connection.sql(without_last_semicolon(query)))
            connection.execute("use chat")
            if _own_state(connection, query) != before:
                raise ChatDbError(
                    "That would change chat-db's own tables or views, so nothing was changed. Use `remove` for "
                    "works, metadata.csv for labels and the correction files for words, or make a table of your own."
                )
        yield result
    except duckdb.Error as error:
        raise ChatDbError(quoting.explained(error, query)) from error


def _own_state(connection: Connection, query: str) -> list[object]:
    """The definitions of chat-db's own relations and, if the query could reach its tables, their content."""
    ours = schema.built(connection)
    definitions = connection.execute("""
        select schema_name, table_name, sql from duckdb_tables() where database_name = 'chat'
        union all select schema_name, view_name, sql from duckdb_views() where database_name = 'chat'
        union all select schema_name, function_name, macro_definition from duckdb_functions()
        where database_name = 'chat' order by all
    """).fetchall()
    tables = [name for name in schema.present(connection) if "." in name and name in ours]
    return [
        [row for row in definitions if f"{row[0]}.{row[1]}".removeprefix("main.") in ours],
        {
            name: connection.execute(f"select sum(hash(own)) from {name} as own").fetchall()
            for name in tables
            if name.partition(".")[0] in query.lower()
        },
    ]
