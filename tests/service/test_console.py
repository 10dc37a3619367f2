import io
import socket
from urllib.parse import unquote

import duckdb
import openpyxl
import polars as pl
import pytest
from lxml import html

from chat_db import ChatDbError
from chat_db.service import sandbox
from chat_db.service.console import Console, Limits
from tests.service.corpus import identity
from tests.workbench.serving import visit

WITHOUT_END = "select count(*) from range(10000000000000) where hash(range) = 1"


@pytest.fixture
def ask(warehouse, tmp_path):
    """Runs a query as the console's child process does, but in this one."""

    def ask(query, format=None, **limits):
        sandbox.answer(warehouse.folder, query, format, Limits(**limits), tmp_path / "rows")
        return pl.read_ipc((tmp_path / "rows").read_bytes())

    return ask


def test_queries_that_read_are_answered(ask):
    assert ask("select count(*) from tokens where form <> 'א;'; -- all").item() == 6000
    assert ask("pivot works on author using count(*) group by witnesses")["Avraham"].item() == 2
    assert "words" in ask("describe works")["column_name"]
    assert len(ask("select repeat('א', 9999) as text, range(9999) as many").row(0)[1]) == sandbox.CELL + 1


def test_no_query_writes_sets_or_touches_a_file(ask, warehouse, tmp_path):
    private, out = tmp_path / "private.csv", tmp_path / "out"
    private.write_text("secret\n")
    before = identity(warehouse)
    for query in [
        "create table mine as from works",
        "create temp table mine as from works",
        "delete from store.labels",
        "from works; delete from store.labels",
        "create table mine as pivot works on author using count(*)",
        "set threads = 1",
        "set lock_configuration = false",
        "pragma enable_profiling",
        "install httpfs",
        "load json",
        f"attach '{out}'",
        f"copy works to '{out}'",
        f"explain analyze copy works to '{out}'",
        f"export database '{out}'",
        f"import database '{tmp_path}'",
        f"from '{private}'",
        f"from read_text('{private}')",
        f"from query('from read_csv(''{private}'')')",
        f"from glob('{tmp_path}/*')",
        f"from read_blob('{warehouse.database.path}')",
        f"from read_duckdb('{warehouse.database.path}', table_name := 'roots', schema_name := 'store')",
        f"from enable_logging(storage := 'file', storage_path := '{out}')",
        "select getenv('PATH')",
    ]:
        with pytest.raises((ChatDbError, duckdb.Error)):
            ask(query)
            pytest.fail(f"answered: {query}")
    assert identity(warehouse) == before
    assert not out.exists()
    assert ask("select current_setting('temp_directory')").item() == ""


def test_no_query_reaches_the_network(warehouse):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/a.csv"
        with pytest.raises(ChatDbError, match="reach the network"):
            Console(warehouse.folder, Limits()).ask(f"from read_csv('{address}')")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize(
    ("query", "limits", "cause"),
    [
        (WITHOUT_END, Limits(seconds=1), "stopped after 1 seconds"),
        ("select list(range) from range(1000000000)", Limits(seconds=300, megabytes=300), "more than 300 MB"),
        ("select length(repeat('x', 900000000))", Limits(seconds=300, megabytes=300), "more than 300 MB"),
    ],
)
def test_a_greedy_query_is_cut_off(warehouse, query, limits, cause):
    with pytest.raises(ChatDbError, match=cause):
        Console(warehouse.folder, limits).ask(query)


def test_the_page_cuts_rows_and_says_so_and_a_download_is_whole_or_refused(client, ask):
    query = "select range as n from range(5000) order by n desc"
    page = html.fromstring(client.post("/sql", data={"query": query}).text)
    assert page.xpath("//*[@id='answer']//td/text()") == [str(n) for n in range(4999, 3999, -1)]
    assert "Only the first 1,000 rows" in page.text_content()
    book = openpyxl.load_workbook(
        io.BytesIO(client.post("/sql", data={"query": query, "download": "xlsx"}).data)
    )
    assert book["query"].max_row == 5001
    with pytest.raises(ChatDbError, match="at most 4,999 rows"):
        ask(query, "csv", download_rows=4999)
    with pytest.raises(ChatDbError, match=r"at most 4,999 cells.*as CSV"):
        ask(query, "xlsx", excel_cells=4999)


def test_the_hits_of_a_pattern_are_downloaded_with_their_text_under_their_name(client):
    (form,) = visit(client, "/concordance", term="כמו …", level="pattern").xpath("//form[@class='actions']")
    response = client.post(form.action, data=dict(form.form_values()) | {"download": "csv"})
    assert "search-כמו-pattern" in unquote(response.headers["Content-Disposition"])
    hits = pl.read_csv(response.data)["hit"]
    assert len(hits) and hits.str.contains("^כמו [א-ת]+$").all()


def test_a_link_on_another_site_only_fills_the_query_in(client):
    for site, is_run in (("none", True), ("cross-site", False)):
        headers = {"Sec-Fetch-Site": site, "Sec-Fetch-Dest": "document"}
        page = client.get("/sql?query=select 6 * 7", headers=headers).text
        assert "select 6 * 7</textarea>" in page and (">42<" in page) == is_run


def test_the_schema_and_the_cookbook_stand_beside_the_query(warehouse, client):
    warehouse.sql("create table mine (note text); comment on table mine is 'My <notes>'")
    page = html.fromstring(client.get("/sql?recipe=aramaic").text)
    schema = page.xpath("//aside")[0].text_content()
    for part in ("My <notes>", "The book that it belongs to.", "concordance(term, level"):
        assert part in schema
    assert "from aramaic_share" in page.xpath("//textarea")[0].text
    assert not page.xpath("//*[@id='answer']")
    assert len(page.xpath("//ul[@class='recipes']//a")) >= 12
