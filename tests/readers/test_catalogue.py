"""The client against a local server that is laid out like Sefaria's."""

import json
import socket
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest

from chat_db.errors import ChatDbError
from chat_db.readers import limits
from chat_db.sefaria import Catalogue, client
from tests.readers.saving import as_schema, as_sefaria, find, read
from tests.support import rows, works
from tests.workbench.serving import client_of, send, visit

RASHBA, RESPONSA = "Teshuvot haRashba part IV", ["Responsa", "Rishonim"]
BOOKS = [
    (RASHBA, "Hebrew", "merged", RESPONSA),
    (RASHBA, "Hebrew", "St.Petersburg, 1883", RESPONSA),
    (RASHBA, "English", "Community", RESPONSA),
    ("Teshuvot haRambam", "Hebrew", "Leipzig #2?", RESPONSA),
    ("Zohar Chadash", "Hebrew", "Vilna", ["Kabbalah"]),
    ("Zohar Chadash", "Hebrew", "merged", ["Kabbalah"]),
    ("Zohar Chadash", "Hebrew", "Warsaw", ["Kabbalah"]),
    ("../Odd: name", "Hebrew", "merged", ["Other"]),
]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(unquote(self.path))
        fault = self.server.faults.pop(0) if self.server.faults else None
        if fault == "silence":
            self.server.closing.wait(5)
            return
        body = (self.server.pages.get(unquote(self.path), "") if fault != "page" else "<html>").encode()
        self.send_response(fault if isinstance(fault, int) else 200 if body else 404)
        if isinstance(fault, int) and self.server.retry_after:
            self.send_header("Retry-After", self.server.retry_after)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:10] if fault == "cut" else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        base = f"http://127.0.0.1:{server.server_port}"
        server.asked, server.faults, server.pages, server.closing = [], [], {}, threading.Event()
        server.retry_after, books = None, []
        for title, language, version, categories in BOOKS:
            path = f"/json/{'/'.join(categories)}/{title.strip('./')}/{language}/{version}.json"
            server.pages[path] = as_sefaria([["אמר רבא"]], title, version, license="Public Domain")
            book = {"title": title, "language": language, "versionTitle": version, "categories": categories}
            books.append(book | {"json_url": base + path})
        server.pages["/books.json"] = json.dumps({"books": [*books, {"title": "No address"}]})
        monkeypatch.setenv("CHAT_DB_CATALOGUE_URL", f"{base}/books.json")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(client, "FIRST_WAIT", 0)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def catalogue(server, tmp_path):
    catalogue = Catalogue(tmp_path)
    catalogue.search()
    return catalogue


def versions(outcome):
    paths, problems = outcome
    assert not problems
    return [read(path.name, path.read_bytes()).labels["version"] for path in paths]


def test_search_finds_hebrew_versions_by_words_or_category(catalogue):
    assert catalogue.search("iv RASHBA").rows() == [
        (RASHBA, "St.Petersburg, 1883", "Responsa / Rishonim"),
        (RASHBA, "merged", "Responsa / Rishonim"),
    ]
    assert set(catalogue.search(category="responsa/rishonim")["title"]) == {RASHBA, "Teshuvot haRambam"}
    assert catalogue.search("nothing").shape == (0, 3)


def test_the_catalogue_is_cached_until_refreshed(server, catalogue, tmp_path):
    assert Catalogue(tmp_path).search().height == 7
    assert len(server.asked) == 1
    server.faults = ["page"]
    with pytest.raises(ChatDbError, match="no catalogue"):
        Catalogue(tmp_path, refresh=True).search()
    assert Catalogue(tmp_path).search().height == 7
    assert len(server.asked) == 2


def test_a_download_states_its_version_and_licence_and_shows_progress(catalogue):
    seen = []
    (path,), _ = catalogue.download([RASHBA.lower()], progress=lambda *step: seen.append(step))
    expected = {"work": RASHBA, "version": "St.Petersburg, 1883", "licence": "Public Domain"}
    assert read(path.name, path.read_bytes()).labels == expected
    assert seen[-1] == (RASHBA, path.stat().st_size, path.stat().st_size)


def test_another_version_replaces_the_first(catalogue):
    first = catalogue.download(["Zohar Chadash"])
    assert versions(first) == ["merged"]
    assert catalogue.download(["Zohar Chadash"], version="warsaw") == first
    assert versions(first) == ["Warsaw"]


def test_a_category_is_downloaded_under_safe_names(catalogue, tmp_path):
    paths = catalogue.download([], "Responsa")[0] + catalogue.download(["../Odd: name"])[0]
    assert versions((paths, [])) == ["St.Petersburg, 1883", "Leipzig #2?", "merged"]
    listing = find(tmp_path / "sefaria")
    assert ({file.path for file in listing.files}, listing.problems) == (set(paths), [])


@pytest.mark.parametrize(
    ("titles", "options", "message"),
    [
        ([RASHBA, "Teshuvot"], {}, f"'Teshuvot haRambam', '{RASHBA}'"),
        (["Zohar Hadash"], {}, "Did you mean 'Zohar Chadash'"),
        (["זוהר"], {}, "Latin letters"),
        ([], {"category": "Response"}, "Did you mean 'Responsa'"),
        ([RASHBA], {"version": "Community"}, "It has 'merged', 'St.Petersburg, 1883'"),
        ([], {}, "Name a title"),
    ],
)
def test_a_near_miss_lists_what_there_is_and_downloads_nothing(server, catalogue, titles, options, message):
    with pytest.raises(ChatDbError, match=message):
        catalogue.download(titles, **options)
    assert server.asked == ["/books.json"]


def test_passing_faults_are_retried(server, catalogue):
    server.faults = [503, "cut"]
    assert versions(catalogue.download(["Zohar Chadash"])) == ["merged"]
    assert len(server.asked) == 4


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ([404], "404"),
        ([503] * 3, "503"),
        (["cut"] * 3, "broke off"),
        (["page"], "not a text"),
        (["silence"] * 3, "in time"),
    ],
)
def test_a_failed_download_leaves_the_earlier_one(server, catalogue, monkeypatch, faults, message):
    paths = catalogue.download(["Zohar Chadash"])
    server.faults = list(faults)
    monkeypatch.setattr(client, "TIMEOUT", 0.2 if "silence" in faults else 30)
    with pytest.raises(ChatDbError, match=message):
        catalogue.download(["Zohar Chadash"], version="Vilna")
    assert versions(paths) == ["merged"]


def test_a_missing_file_does_not_stop_a_category(server, warehouse):
    del server.pages[f"/json/Responsa/Rishonim/{RASHBA}/Hebrew/St.Petersburg, 1883.json"]
    (problem,) = warehouse.fetch(category="Responsa").problems
    assert (problem.address, "404" in problem.cause, works(warehouse)) == (
        RASHBA,
        True,
        ["Teshuvot haRambam"],
    )


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_waited_for(server, catalogue, monkeypatch, as_date):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    server.faults, server.retry_after = (
        [429],
        formatdate(time.time() + 100, usegmt=True) if as_date else "100",
    )
    assert versions(catalogue.download(["Zohar Chadash"])) == ["merged"]
    assert waits == [pytest.approx(100, abs=20)]


def test_a_server_that_asks_for_a_long_wait_is_left_alone(server, catalogue):
    server.faults, server.retry_after = [429], "3600"
    paths, (first, rest) = catalogue.download([], "Responsa")
    assert (paths, len(server.asked), rest.address) == ([], 2, "Teshuvot haRambam")
    assert "3,600 seconds" in first.cause


def test_a_work_of_several_parts_comes_with_its_schema_and_without_yiddish(server, warehouse):
    folder, text = "/json/Kabbalah/Zohar Chadash/Hebrew", {"": [["בא הסופר"], ["וכתב"]]}
    mixed = [["Vilna", ""], ["Taytsh [YI]", ""]]
    server.pages[f"{folder}/merged.json"] = as_sefaria(text, "Zohar Chadash", "merged", versions=mixed)
    server.pages[f"{folder}/Vilna.json"] = as_sefaria(text, "Zohar Chadash", sectionNames=None)
    server.pages["/schemas/Zohar_Chadash.json"] = as_schema({"": ["Daf", "Paragraph"]})
    assert warehouse.fetch("Zohar Chadash").notes == []
    assert rows(warehouse, "select version, passage from documents order by 2") == [
        ("Vilna", "1a"),
        ("Vilna", "1b"),
    ]


def test_the_limit_on_size(catalogue, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 50)
    with pytest.raises(ChatDbError, match="over the limit"):
        catalogue.download([RASHBA])


def test_no_network_gives_one_line(server, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(
            ChatDbError, match=r"\A.* cannot be reached\. Check the network and try again\.\Z"
        ):
            Catalogue(tmp_path, f"http://127.0.0.1:{deaf.getsockname()[1]}/books.json").search()
    with pytest.raises(ChatDbError, match="no http or https address"):
        Catalogue(tmp_path, "books.json").search()


def test_the_pages_fetch_the_ticked_titles_and_a_link_asks_nothing(server, warehouse):
    warehouse.create()
    pages = client_of(warehouse)
    visit(pages, "/fetch", text="zohar")
    assert server.asked == []
    assert send(pages, "/fetch", {"text": "zohar"}).xpath("//input[@name='title']/@value") == [
        "Zohar Chadash"
    ]
    chosen = {"title": ["Zohar Chadash"], "version Zohar Chadash": "Warsaw", "author": "One"}
    send(pages, "/fetch/titles", chosen)
    assert rows(warehouse, "select work, version, author from documents order by work") == [
        ("Zohar Chadash", "Warsaw", "One"),
    ]
