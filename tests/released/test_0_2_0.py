"""A warehouse of release 0.2.0, whose files are gone, opens whole, and its verdicts can still be read."""

import lzma
from pathlib import Path

import duckdb

from chat_db import Warehouse
from chat_db.outputs.charts import render


def unpacked(folder):
    folder.mkdir()
    (folder / "chat.duckdb").write_bytes(
        lzma.decompress(Path(__file__).with_name("format-2.duckdb.xz").read_bytes())
    )
    return Warehouse(folder)


def test_its_results_are_as_they_were_and_run_again(tmp_path):
    warehouse = unpacked(tmp_path / "opened")
    assert warehouse.sql("select bool_and(stale), count(*) from studies").row(0) == (True, 3)
    with (
        duckdb.connect(unpacked(tmp_path / "untouched").database.path, read_only=True) as old,
        warehouse.database.read() as new,
    ):
        for (name,) in old.sql(
            "select table_name from duckdb_tables() where schema_name = 'history'"
        ).fetchall():
            query = f"from history.{name} order by all"
            assert repr(new.sql(query).fetchall()) == repr(old.sql(query).fetchall()), name
    bars, spread, _, evidence, *_ = warehouse.result("author").exhibits()
    assert all(b"his 3" in render(chart, "svg")[0] for chart in (bars, spread))
    assert "Own habits in function words" in evidence.frame["evidence"]
    assert warehouse.refresh().studies["outcome"].to_list() == ["rerun"] * 3
