"""A large warehouse makes its draft from the file that its last write replaced."""

import random
import sys
from io import BytesIO

import pytest

from chat_db.store import spare
from tests.support import other_program, rows

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Windows replaces no file that is being read")


@pytest.fixture
def large(warehouse, monkeypatch):
    monkeypatch.setattr(spare, "LEAST_BYTES", 0)
    warehouse.create()
    store(warehouse, 0)
    return warehouse


def store(warehouse, version):
    """Gives the file's number on the disk."""
    with warehouse.database.write() as connection:
        connection.execute("create or replace table mine as select ? as version", [version])
    assert rows(warehouse, "from mine") == [(version,)]
    return warehouse.database.path.stat().st_ino


def test_two_files_take_turns_until_the_warehouse_is_small(large, monkeypatch):
    store(large, 1)
    with (large.folder / ".spare").open("r+b") as damaged:
        damaged.write(b"x" * 300_000)
    waiting = (large.folder / ".spare").stat().st_ino
    assert store(large, 2) == waiting != store(large, 3)
    monkeypatch.setattr(spare, "LEAST_BYTES", 10**9)
    assert store(large, 4) == waiting
    assert not (large.folder / ".spare").exists()


def test_a_file_that_anything_still_reads_is_never_written(large, tmp_path):
    def hold_through_writes(read):
        before = read()
        for version in (1, 2):
            store(large, version)
        assert read() == before

    path = large.database.path
    with other_program(large, read_only=True) as ask:
        hold_through_writes(lambda: ask("from mine"))
    with path.open("rb") as backup:  # which holds no lock
        hold_through_writes(lambda: (backup.seek(0), backup.read()))
    (tmp_path / "link").hardlink_to(path)
    hold_through_writes((tmp_path / "link").read_bytes)


def test_a_write_that_was_killed_as_it_published_leaves_no_way_into_the_warehouse(large):
    (large.folder / ".spare").unlink()
    spare.keep(large.database.path, large.folder / ".spare")
    before = large.database.path.read_bytes()
    with pytest.raises(ZeroDivisionError), large.database.write() as connection:
        connection.execute("drop table mine; checkpoint chat")
        raise ZeroDivisionError
    assert large.database.path.read_bytes() == before


def test_any_draft_becomes_an_exact_copy(tmp_path, monkeypatch):
    monkeypatch.setattr(spare, "BLOCK", 4)
    rng = random.Random(0)
    for _ in range(300):
        source, earlier = (bytes(rng.choices(b"aaaaab", k=rng.randrange(30))) for _ in range(2))
        (tmp_path / "draft").write_bytes(earlier)
        spare.copy(BytesIO(source), tmp_path / "draft")
        assert (tmp_path / "draft").read_bytes() == source
