"""Builds the schema in a warehouse and keeps it current."""

from contextlib import suppress

import duckdb

from chat_db import digests
from chat_db.errors import ChatDbError
from chat_db.store import relations
from chat_db.store.sqltext import Connection, identifier, literal

# Step i takes the tables from format i + 1 to format i + 2. Views and macros need no step: they are
# built anew whenever sql/ changes. A new table needs none either.
MIGRATIONS = [
    """
    alter table store.forms add column read_as varchar;
    alter table store.studies add column due varchar;
    """,
]


def format_version() -> int:
    return len(MIGRATIONS) + 1


def settings(connection: Connection) -> dict[str, str]:
    """What the warehouse says of itself; empty for a database that is no warehouse yet."""
    try:
        return dict(connection.execute("select name, value from store.settings").fetchall())
    except duckdb.CatalogException:
        return {}


def set_setting(connection: Connection, name: str, value: str) -> None:
    connection.execute(f"delete from store.settings where name = {literal(name)}")
    connection.execute(f"insert into store.settings values ({literal(name)}, {literal(value)})")


def is_current(connection: Connection) -> bool:
    """Whether the schema and the methods are this release's. Refuses a warehouse of a newer format."""
    found = settings(connection)
    version = int(found.get("format", 0))
    if version > format_version():
        raise ChatDbError(
            f"This warehouse has format {version}, and this chat-db knows formats up to {format_version()}. "
            "Nothing was changed. Upgrade chat-db to open it."
        )
    return version == format_version() and found.get("schema") == digests.method()


def present(connection: Connection) -> dict[str, str]:
    """The kind of every table and view that exists, by name."""
    rows = connection.execute("""
        select schema_name, table_name, 'table' from duckdb_tables() where database_name = 'chat'
        union all
        select schema_name, view_name, 'view' from duckdb_views() where database_name = 'chat'
    """).fetchall()
    return {(name if schema == "main" else f"{schema}.{name}").lower(): kind for schema, name, kind in rows}


def built(connection: Connection) -> dict[str, str]:
    """The kind of each relation that chat-db has made here, by name."""
    return dict(entry.split(":") for entry in settings(connection).get("relations", "").split())


def upgrade(connection: Connection) -> None:
    """Migrates the tables, adds the missing ones, and builds all views and macros anew."""
    existing = present(connection)
    wanted = relations.relations()
    if is_current(connection) and all(name in existing for name in wanted if wanted[name].kind != "macro"):
        return
    found, ours = settings(connection), built(connection)
    theirs = existing.keys() - ours.keys()
    # The scholar's table keeps a name that a later release gives to a view of results, which `history` has too.
    yielded = theirs.intersection(relations.result_tables() if ours else [])
    wanted = {name: each for name, each in wanted.items() if name not in yielded}
    if taken := sorted(theirs & wanted.keys()):
        raise ChatDbError(
            f"chat-db needs the name '{taken[0]}', which your own {existing[taken[0]]} has. "
            "Nothing was changed. Rename it in a DuckDB client, and try again."
        )
    for step in MIGRATIONS[int(found.get("format", format_version())) - 1 :]:
        connection.execute(step)
    for name, kind in ours.items():
        if kind != "table":
            connection.execute(f"drop {'macro table' if kind == 'macro' else kind} if exists {name}")
    connection.execute(
        "".join(f"create schema if not exists {each};" for each in ("store", "history", "families"))
    )
    existing = present(connection)
    for relation in (each for each in relations.build_order() if each.name in wanted):
        if relation.name not in existing:
            connection.execute(relation.statement)
        comment(connection, relation.name)
    set_setting(connection, "format", str(format_version()))
    set_setting(connection, "schema", digests.method())
    set_setting(connection, "relations", " ".join(f"{name}:{each.kind}" for name, each in wanted.items()))


def comment(connection: Connection, name: str) -> None:
    """Stores the descriptions of a relation and its columns where DuckDB clients show them."""
    relation = relations.relations()[name]
    kind = "macro table" if relation.kind == "macro" else relation.kind
    statements = [f"comment on {kind} {name} is {literal(relation.description)}"]
    if relation.kind != "macro":
        for column in connection.sql(f"from {name}").columns:
            text = relations.describe_column(name, column)
            assert text, f"{name}.{column} has no description"
            statements.append(f"comment on column {name}.{identifier(column)} is {literal(text)}")
    connection.execute(";".join(statements))


def labels_changed(connection: Connection) -> None:
    """Binds the views to the new columns of store.labels.

    A view remembers its columns, and DuckDB 1.4 refuses one whose `select *` has come to mean others.
    So the scholar's own views are bound again too, from their own definitions.
    """
    ours = relations.relations()
    connection.execute("drop view documents;" + ours["documents"].statement)
    comment(connection, "documents")
    views = connection.execute("""
        select schema_name, view_name, sql, comment from duckdb_views()
        where database_name = 'chat' and not internal order by view_oid
    """).fetchall()
    for schema, view, definition, text in views:
        if (schema == "main" and view in ours) or "*" not in definition:
            continue
        name = f"{identifier(schema)}.{identifier(view)}"
        columns = connection.execute(
            "select column_name, comment from duckdb_columns()"
            " where schema_name = ? and table_name = ? and comment is not null",
            [schema, view],
        ).fetchall()
        with suppress(duckdb.Error):  # a view that no longer binds stays as its owner wrote it
            connection.execute(definition.replace("CREATE VIEW", "CREATE OR REPLACE VIEW", 1))
            connection.execute(f"comment on view {name} is {literal(text)}")
            for column, note in columns:
                connection.execute(f"comment on column {name}.{identifier(column)} is {literal(note)}")
