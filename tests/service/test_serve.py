"""The real service, as a process, with a real browser."""

import os
import shutil
import socket
import subprocess
import sys
import time

import httpx
import openpyxl
import pytest

from chat_db import ChatDbError
from tests.service import corpus

READER = """
import duckdb, sys
connection = duckdb.connect(sys.argv[1], read_only=True)
while True:
    print(connection.execute("select count(*) from works").fetchone()[0], flush=True)
    if not sys.stdin.readline():
        break
"""
PATIENCE = 240  # seconds; only a failure waits that long


def test_a_dropped_work_reruns_its_study_while_another_process_reads(warehouse, texts, serve):
    holding = [sys.executable, "-c", READER, str(warehouse.database.path)]
    with (
        subprocess.Popen(holding, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as reader,
        httpx.Client(base_url=serve("--every", "8s"), trust_env=False, timeout=PATIENCE) as browser,
    ):

        def wait_for(words):
            deadline = time.monotonic() + PATIENCE
            while words not in browser.get("/schedule").raise_for_status().text:  # it answers throughout
                assert time.monotonic() < deadline
                time.sleep(2)

        assert reader.stdout.readline() == "4\n"
        wait_for("Nothing was changed")
        assert "work?name=new" not in browser.get("/").text
        (texts.parent / "new.txt").write_text(corpus.text("Hillel", 1), encoding="utf-8")
        (texts.parent / "new.txt").rename(texts / "new.txt")
        wait_for("Reran")
        assert "work?name=new" in browser.get("/").text
        assert "mean accuracy for new is new" in browser.get("/schedule").text
        assert corpus.runs(warehouse) == {"open": 2, "closed": 1}
        assert reader.communicate("again\n")[0] == "4\n"  # it still has the snapshot that it opened


def test_a_taken_port_is_named(warehouse):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(ChatDbError, match="--port"):
        warehouse.serve(taken.getsockname()[1])


@pytest.fixture
def page():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CHAT_DB_TEST_ALL") else pytest.skip)("chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    quiet = ["gpu", "quic", "background-networking", "component-update", "sync"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=[f"--disable-{each}" for each in quiet]
        )
        page = browser.new_page()
        page.set_default_timeout(PATIENCE * 1000)
        yield page
        browser.close()


def test_a_scholars_way_through_the_pages(warehouse, page, serve, tmp_path):
    address, complaints, asked = serve("--every", "never"), [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("request", lambda request: asked.append(request.url))
    page.goto(address)

    page.get_by_role("link", name="SQL").click()
    query = "select form, count(*) as count, 'וד-' as affix from tokens where form = 'אמר' group by form"
    page.get_by_label("SQL query").fill(query)
    page.get_by_label("SQL query").press("Control+Enter")
    page.wait_for_selector("#answer")
    count = warehouse.sql(query)["count"].item()
    assert page.locator("#answer td").all_inner_texts() == ["אמר", str(count), "וד-"]
    lefts = page.locator("#answer td bdi").last.evaluate("""cell => [0, 1, 2].map(place => {
        const letter = new Range();
        letter.setStart(cell.firstChild, place);
        letter.setEnd(cell.firstChild, place + 1);
        return letter.getBoundingClientRect().left;
    })""")
    assert lefts[0] > lefts[1] > lefts[2]  # a prefix's hyphen stands where the word would follow

    page.get_by_role("link", name="Studies").click()
    page.get_by_role("link", name="open", exact=True).click()
    page.wait_for_load_state()
    assert page.get_by_alt_text("Unmasking alef").evaluate("image => image.naturalWidth") > 500
    with page.expect_download() as download:
        page.get_by_role("link", name="Excel", exact=True).first.click()
    download.value.save_as(tmp_path / "table.xlsx")
    ranking = list(openpyxl.load_workbook(tmp_path / "table.xlsx")["table"].values)
    assert (len(ranking), ranking[1][0]) == (4, "bet")  # by the same author, so the lowest

    feature = page.locator("td.list a").first
    word = feature.inner_text()
    feature.click()
    page.wait_for_selector("table.lines")
    assert set(page.locator("td.hit").all_inner_texts()) == {word}
    page.locator("td.hit a").last.click()
    page.wait_for_selector("mark")
    page.wait_for_load_state()
    assert page.locator("mark").inner_text() == word
    page.wait_for_function(
        "() => document.querySelector('mark').getBoundingClientRect().bottom < innerHeight"
    )

    page.get_by_role("link", name="Schedule").click()
    page.get_by_role("button", name="Refresh now").click()
    page.get_by_text("Nothing was changed.").wait_for()
    assert complaints == []
    assert all(url.startswith(address) for url in asked)
