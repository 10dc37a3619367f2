import csv
import errno
import json
from datetime import datetime
from functools import partial

import openpyxl
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from chat_db import ChatDbError
from chat_db.cli import terminal
from chat_db.outputs import formats
from chat_db.store import query
from tests.service import corpus
from tests.support import chat_db

TEXTS = [
    "רשב\"א, ח'", "-ים", "וד-", "=1+1", " =1", "+972", "@a", "'quoted", "''", "\tx", "שורה\nשנייה", "3:12", "2.10",
    "007", "12", "<r>x</r>", "{=A1}", "mailto:someone", "", None,
]  # fmt: skip
AWKWARD = f"""
    select
        462963984000001 + i as document_id, text as "=text", -(i + 1) / 7 as "-ים", i % 2 = 0 as even,
        timestamp '2026-03-01 12:30:05' as moment, 9007199254740993 as huge
    from (
        select
            unnest([{", ".join("null" if t is None else "'" + t.replace("'", "''") + "'" for t in TEXTS)}]) as text,
            unnest(range({len(TEXTS)})) as i
    )
"""


def unguarded(text):
    return text.removeprefix("'")


def read_back(path, format, schema):
    if format == "parquet":
        return pl.read_parquet(path)
    if format == "jsonl":
        return pl.read_ndjson(path, schema=schema)
    if format == "plain-csv":
        return pl.read_csv(path, schema=schema)
    frame = pl.read_csv(path, infer_schema=False).select(pl.all().str.strip_prefix("'")).rename(unguarded)
    return pl.read_csv(frame.write_csv().encode(), schema=schema)


@pytest.mark.parametrize("format", ["csv", "plain-csv", "parquet", "jsonl"])
def test_a_query_reads_back_equal(warehouse, tmp_path, format):
    expected = warehouse.sql(AWKWARD)
    assert expected["=text"].to_list() == TEXTS
    warehouse.export(AWKWARD, tmp_path / "out", format)
    assert_frame_equal(read_back(tmp_path / "out", format, expected.schema), expected, check_exact=True)


def test_excel_finds_no_formula_date_or_long_number_in_the_csv(warehouse, tmp_path):
    warehouse.export(AWKWARD, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        heading, *rows = csv.reader(file)
    assert heading[:3] == ["document_id", "'=text", "'-ים"]
    assert rows[0][:3] == ["'462963984000001", TEXTS[0], str(-1 / 7)]
    guarded = [row[1][1:] for row in rows if row[1].startswith("'")]
    assert guarded == ["-ים", "=1+1", " =1", "+972", "@a", "'quoted", "''", "\tx", "3:12", "2.10", "007"]


def test_a_workbook_reads_back_equal_with_text_as_text(warehouse, tmp_path):
    expected = warehouse.sql(AWKWARD)
    warehouse.export(AWKWARD, tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx")["query"]
    heading, *rows = sheet.values
    assert sheet.sheet_view.rightToLeft
    assert list(heading) == expected.columns
    assert [row[:-1] for row in rows] == expected.drop("huge").rows()
    assert rows[0][-2:] == (datetime(2026, 3, 1, 12, 30, 5), "9007199254740993")
    assert not any(cell.data_type == "f" or cell.hyperlink for row in sheet for cell in row)
    assert sheet["A2"].number_format == "0"


@pytest.mark.parametrize("format", ["xlsx", "csv", "parquet", "jsonl"])
def test_a_study_reads_back_equal_to_its_views_with_its_provenance(warehouse, tmp_path, format):
    done = warehouse.export("open", tmp_path / f"open.{format}")
    tables = done.files.drop_nulls()
    assert {"feature_weights", "metrics", "unmasking_curves"} <= set(tables["table"])
    for file, table, _ in tables.iter_rows():
        expected = warehouse.sql(f"from {table} where study = 'open'")
        if format == "xlsx":
            heading, *rows = openpyxl.load_workbook(file)[table].values
            found = pl.DataFrame(rows, schema=expected.schema, orient="row")
            assert list(heading) == expected.columns
        else:
            found = read_back(file, format, expected.schema)
        assert_frame_equal(found, expected, check_exact=True, check_row_order=False)
    if format == "xlsx":
        run = dict(openpyxl.load_workbook(tmp_path / "open.xlsx")["about"].values)
        run |= {name: json.loads(run[name]) for name in ("parameters", "versions", "seed")}
    else:
        (run,) = json.loads((tmp_path / f"open.{format}.about.json").read_text())["runs"]
    assert (run["seed"], run["parameters"]["sample_size"]) == (7, 50)
    assert run["fingerprint"] == warehouse.result("open").run["fingerprint"]
    assert "scikit-learn" in run["versions"]
    assert done.warnings == []


@pytest.mark.parametrize(
    ("source", "studies"),
    [("works", []), ("metrics", ["open", "closed"]), ("from metrics where study = 'open'", ["open"]),
     ("select study, value from metrics where study = 'closed'", ["closed"]),
     ("select avg(accuracy) from unmasking_curves", ["open", "closed"])],
)  # fmt: skip
def test_a_table_or_query_carries_the_runs_behind_it(warehouse, tmp_path, source, studies):
    warehouse.export(source, tmp_path / "out.parquet")
    about = json.loads(pl.read_parquet_metadata(tmp_path / "out.parquet")["chat-db"])
    assert [run["study"] for run in about["runs"]] == studies
    assert about["corpus"]["words"] == 6000


@pytest.mark.usefixtures("blank_charts")
def test_a_stale_result_is_marked_in_export_report_and_page(warehouse, texts, tmp_path, cli, client):
    corpus.add_work(texts, "he", "Hillel")
    warehouse.ingest(texts)
    assert "'open' is stale" in cli("export", "open", "-o", tmp_path / "open.xlsx").stderr
    assert openpyxl.load_workbook(tmp_path / "open.xlsx").active["A1"].value == "STALE"
    warehouse.export("metrics", tmp_path / "m.csv")
    runs = json.loads((tmp_path / "m.csv.about.json").read_text())["runs"]
    assert {run["study"]: run["stale"] for run in runs} == {"open": True, "closed": False}
    assert "'open' (stale)" in cli("report", "open", "-o", tmp_path / "open.html").stderr
    assert "This result is stale" in (tmp_path / "open.html").read_text()
    assert "This result is stale" in client.get("/study?name=open").text
    assert "stale" not in client.get("/study?name=closed").text
    assert (
        "STALE" in client.get("/study/download?name=open&table=1&format=csv").headers["Content-Disposition"]
    )


def test_nothing_is_overwritten_unasked(warehouse, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("works.xlsx", "open.metrics.csv", "open.verdicts.csv"):
        (tmp_path / name).write_text("mine")
    for arguments in (["works"], ["open", "open.csv"]):
        with pytest.raises(ChatDbError, match="--force"):
            warehouse.export(*arguments)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"] * 3
    warehouse.export("open", "open.csv", force=True)
    assert "mean_accuracy" in (tmp_path / "open.metrics.csv").read_text()
    assert not (tmp_path / "open.verdicts.csv").exists()
    with pytest.raises(ChatDbError, match="the warehouse itself"):
        warehouse.export("works", warehouse.database.path, "csv", force=True)


def test_a_full_disk_leaves_no_half_export(warehouse, tmp_path, monkeypatch):
    written = []

    def fill(self, file):
        file.write(b"half")
        written.append(file)
        if len(written) == 2:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(pl.DataFrame, "write_ndjson", fill)
    with pytest.raises(ChatDbError, match="No space left"):
        warehouse.export("open", tmp_path / "open.jsonl")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("ending", ["xlsx", "csv", "parquet", "jsonl"])
def test_a_disk_that_really_fills_is_named_in_every_format(warehouse, tmp_path, ending):
    resource = pytest.importorskip("resource")
    query, path = "select md5(range::varchar) from range(20000)", tmp_path / f"large.{ending}"
    full = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (9999, 9999))
    done = chat_db(warehouse, "export", query, "-o", path, preexec_fn=full)
    assert (done.returncode, "Traceback" in done.stderr, list(tmp_path.iterdir())) == (1, False, [])
    assert f"Could not write {path}" in done.stderr


def test_any_name_of_a_column_and_any_nested_type_is_exported(warehouse, tmp_path):
    query = """select 'אמר' as "^a.*$", 123456789012345 as "*", map {1: 'a'} as "^m$",
        [{'k': map {1.5: map {date '2020-01-31': [2]}}}] as deep, map {[1]: interval 1 day} as odd"""
    nested = {"^m$": {"1": "a"}, "deep": [{"k": {"1.5": {"2020-01-31": [2]}}}], "odd": {"[1]": "1 day"}}
    expected = {"^a.*$": "אמר", "*": 123456789012345} | nested
    for ending in ("xlsx", "csv", "parquet", "jsonl"):
        warehouse.export(query, tmp_path / f"out.{ending}")
    assert json.loads((tmp_path / "out.jsonl").read_bytes()) == expected
    assert json.loads(chat_db(warehouse, "sql", query, "--format", "json").stdout) == [expected]
    assert pl.read_parquet(tmp_path / "out.parquet").row(0)[:3] == ("אמר", 123456789012345, {1: "a"})
    sheet = list(openpyxl.load_workbook(tmp_path / "out.xlsx").worksheets[0].values)
    lines = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    for names, cells in (sheet, lines):
        assert (list(names), cells[0]) == (list(expected), "אמר")
        assert [json.loads(cell) for cell in cells[2:]] == list(nested.values())


@pytest.mark.parametrize(
    ("source", "file", "format", "cause"),
    [
        ("wroks", "a.csv", None, "Did you mean 'works'"),
        ("select nothing from works", "a.csv", None, "nothing"),
        ("delete from store.labels", "a.csv", None, "query that reads"),
        ("from works; from works", "a.csv", None, "one query"),
        ("works", "a.xls", None, "Cannot tell the format"),
        ("works", "a.csv", "xlsx", "would not open"),
        ("works", "nowhere/a.csv", None, "no folder"),
        ("select repeat('א', 40000) as text", "a.xlsx", None, "column 'text' has a longer"),
        ("from range(1048576)", "a.xlsx", None, "1,048,575 rows"),
    ],
)
def test_a_bad_request_writes_nothing(warehouse, tmp_path, source, file, format, cause):
    with pytest.raises(ChatDbError, match=cause):
        warehouse.export(source, tmp_path / file, format)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("format", ["csv", "plain-csv", "jsonl", "parquet", "xlsx"])
def test_rows_in_many_batches_are_written_as_in_one(warehouse, tmp_path, monkeypatch, format):
    source = f"select *, sum(1) over () as total, [text] as nested from ({AWKWARD}) as each (id, text)"
    paths = [tmp_path / f"{name}.{formats.ENDINGS[format]}" for name in ("whole", "batches")]
    warehouse.export(source, paths[0], format)
    monkeypatch.setattr(query, "BATCH_ROWS", 3)
    assert warehouse.export(source, paths[1], format).files["rows"][0] == len(TEXTS)
    if format == "parquet":
        assert_frame_equal(*map(pl.read_parquet, paths))
    elif format == "xlsx":
        assert list(openpyxl.load_workbook(paths[0]).active.values) == list(
            openpyxl.load_workbook(paths[1]).active.values
        )
    else:
        assert paths[0].read_bytes() == paths[1].read_bytes()


@pytest.mark.parametrize("format", ["table", "csv", "json"])
def test_rows_in_many_batches_are_printed_as_in_one(cli, monkeypatch, format):
    monkeypatch.setattr(terminal, "TABLE_ROWS", 3)
    whole = cli("sql", AWKWARD, "--format", format).stdout
    monkeypatch.setattr(query, "BATCH_ROWS", 3)
    assert cli("sql", AWKWARD, "--format", format).stdout == whole


def test_a_short_result_is_one_batch_however_duckdb_cuts_it(warehouse, cli):
    source = "select 1::hugeint as n union all select 2 union all select 10000000000000000000000"
    (batch,) = warehouse.sql_batches(source)
    assert_frame_equal(batch, warehouse.sql(source))
    assert cli("sql", source).stdout.split()[2:] == ["1", "2", "1" + "0" * 22]


def test_whoever_stops_reading_a_stale_result_is_warned_all_the_same(warehouse, monkeypatch):
    monkeypatch.setattr(query, "BATCH_ROWS", 1)
    monkeypatch.setattr(warehouse.database.progress, "say", (said := []).append)
    warehouse.remove("bet")
    batches = warehouse.sql_batches("from metrics where study = 'open'")
    next(batches)
    batches.close()
    assert "'open' is stale" in said[-1]


def test_the_runs_of_every_batch_are_named(warehouse, tmp_path, monkeypatch):
    monkeypatch.setattr(query, "BATCH_ROWS", 1)
    warehouse.export("select distinct study from metrics", tmp_path / "both.parquet")
    about = json.loads(pl.read_parquet_metadata(tmp_path / "both.parquet")["chat-db"])
    assert {run["study"] for run in about["runs"]} == {"open", "closed"}


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("a.csv", "if(i < 300000, i, error('too late'))", "^too late"),
        ("a.parquet", "if(i < 300000, i, 1e30::hugeint)", "over 18 digits"),
        ("a.xlsx", "i", "An Excel sheet holds"),
    ],
)
def test_an_endless_export_ends_at_its_first_fault_and_leaves_nothing(
    warehouse, tmp_path, name, value, message
):
    with pytest.raises(ChatDbError, match=message):
        warehouse.export(f"select {value} from range(9000000000000000000) as each (i)", tmp_path / name)
    assert not list(tmp_path.iterdir())
