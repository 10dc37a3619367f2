import os
import subprocess
import sys
from datetime import date

import duckdb
import pytest

from chat_db import ChatDbError, digests
from chat_db.store import database, schema
from tests.support import other_program, prose, rows, table, works, write


@pytest.fixture(autouse=True)
def short_wait(monkeypatch):
    monkeypatch.setattr(database, "BRIEF_WAIT", 0.2)


def add_third(warehouse, texts):
    write(texts, {"third.txt": prose(3)})
    return warehouse.ingest(texts)


def test_a_reader_neither_blocks_a_write_nor_is_disturbed(small, texts):
    with other_program(small, read_only=True) as ask:
        add_third(small, texts)
        assert ask("select count(*) from works") == "[(2,)]"
        assert works(small) == ["first", "second", "third"]


def test_a_connection_in_this_process_does_not_hide_the_new_file(small, texts):
    with duckdb.connect(small.database.path, read_only=True):
        add_third(small, texts)
        assert "third" in works(small)


def test_a_writer_is_named_and_nothing_changes(small, texts):
    before = small.database.path.read_bytes()
    with (
        other_program(small, read_only=False) as ask,
        pytest.raises(ChatDbError, match=f"PID {ask.pid}.*writing"),
    ):
        add_third(small, texts)
    assert small.database.path.read_bytes() == before


def test_during_a_write_others_can_read_but_not_write(small):
    def opens(read_only):
        script = (
            f"import duckdb, sys; duckdb.connect(sys.argv[1], read_only={read_only}).sql('from works').show()"
        )
        return (
            subprocess.run(
                [sys.executable, "-c", script, small.database.path], capture_output=True
            ).returncode
            == 0
        )

    with small.database.write():
        assert opens(read_only=True)
        assert not opens(read_only=False)


def test_a_log_left_by_a_killed_client_is_kept_once(small, texts):
    with other_program(small, read_only=False, statement="create table mine as select 7 as x"):
        pass
    assert small.database.path.with_name("chat.duckdb.wal").exists()
    add_third(small, texts)
    assert rows(small, "from mine") == [(7,)]


def test_a_file_that_cannot_be_replaced_stays_whole_with_its_log(small, texts, monkeypatch):
    with other_program(small, read_only=False, statement="create table mine as select 7 as x"):
        pass
    replace = os.replace

    def like_windows(source, target):
        if target == small.database.path:
            raise PermissionError
        replace(source, target)

    monkeypatch.setattr(os, "replace", like_windows)
    with pytest.raises(ChatDbError, match="no other program may have it open"):
        add_third(small, texts)
    assert works(small) == ["first", "second"]
    assert rows(small, "from mine") == [(7,)]


def test_a_scholars_tables_views_and_comments_survive(small, texts, monkeypatch):
    small.sql("""
        create table notes as select 'first' as work, 'mine' as note;
        create view everything as select * from documents; comment on view everything is 'all of it';
        create macro twice(x) as 2 * x
    """)
    write(texts, {"metadata.csv": table([{"file": "first.txt", "year": 1300}])})
    monkeypatch.setattr(digests, "method", lambda kind="": "a later release")
    small.ingest(texts)
    small.remove("second")
    assert rows(small, "select note, twice(year) from notes join everything using (work)") == [("mine", 2600)]
    assert rows(small, "select comment from duckdb_views() where view_name = 'everything'") == [
        ("all of it",)
    ]


@pytest.mark.parametrize(
    "statement",
    [
        "drop view documents",
        "delete from store.tokens",
        "update store.labels set work = 'x'",
        "use store; update labels set work = 'x'",
        "create or replace view works as select 1",
        "create table fine (x int); drop table history.runs",
        "create table fine (x int); select 1 // 'a'",
    ],
)
def test_sql_cannot_damage_the_warehouse_or_half_succeed(small, statement):
    before = small.database.path.read_bytes()
    with pytest.raises(ChatDbError):
        small.sql(statement)
    assert small.database.path.read_bytes() == before


def test_a_comment_may_follow_the_semicolon(small):
    assert rows(small, "select 'שלום;'; select ';' ; -- a note") == [(";",)]


def test_an_infinite_date_gets_a_message(small):
    assert rows(small, "select date '1492-03-31', null::timestamp") == [(date(1492, 3, 31), None)]
    with pytest.raises(ChatDbError, match="infinite date"):
        small.sql("select 'infinity'::date")


def test_a_newer_format_is_refused_untouched(small, texts):
    with duckdb.connect(small.database.path) as connection:
        connection.execute("update store.settings set value = '99' where name = 'format'")
    before = small.database.path.read_bytes()
    for action in (
        lambda: small.sql("select 1"),
        lambda: add_third(small, texts),
        lambda: small.remove("first"),
    ):
        with pytest.raises(ChatDbError, match="format 99"):
            action()
    assert small.database.path.read_bytes() == before


def test_a_migration_runs_once_and_a_failed_one_changes_nothing(small, monkeypatch):
    steps = [*schema.MIGRATIONS, "insert into store.settings values ('migrated', 'yes')"]
    monkeypatch.setattr(schema, "MIGRATIONS", [*steps, "nonsense"])
    with pytest.raises((ChatDbError, duckdb.Error)):
        small.sql("select 1")
    monkeypatch.setattr(schema, "MIGRATIONS", steps)
    small.remove("second")
    assert rows(
        small, "select value from store.settings where name in ('format', 'migrated') order by name"
    ) == [
        (str(len(steps) + 1),),
        ("yes",),
    ]


def test_a_foreign_table_with_one_of_our_names_is_not_taken(warehouse, texts):
    warehouse.folder.mkdir()
    with duckdb.connect(warehouse.database.path) as connection:
        connection.execute("create table documents as select 1 as mine")
    with pytest.raises(ChatDbError, match="needs the name 'documents'"):
        add_third(warehouse, texts)


def test_a_missing_or_damaged_warehouse_is_named(warehouse):
    with pytest.raises(ChatDbError, match="no warehouse"):
        warehouse.sql("select 1")
    assert not warehouse.folder.exists()
    write(warehouse.folder, {"chat.duckdb": "no database"})
    with pytest.raises(ChatDbError, match="Cannot open"):
        warehouse.sql("select 1")


def test_many_changes_do_not_grow_the_file(small, texts):
    sizes = []
    for seed in range(16):
        write(texts, {"long.txt": prose(seed, 150_000)})
        small.ingest(texts)
        sizes.append(small.database.path.stat().st_size)
    assert max(sizes[8:]) <= 1.15 * max(sizes[:8])
