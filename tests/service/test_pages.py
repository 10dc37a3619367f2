from urllib.parse import quote, unquote

import polars as pl
import pytest
from lxml import html

from chat_db import ChatDbError
from chat_db.hebrew.tokeniser import forms
from chat_db.store import relations
from chat_db.studies.scribes.spellings import LETTERS
from chat_db.templating.cells import cells
from chat_db.web import concordance, marks, text_pages
from chat_db.web.links import LEVELS, PageLinks
from chat_db.web.reader import Text
from tests.service import corpus
from tests.workbench.serving import KEY, visit

WAITING = "These pages show that only after the next"
HOSTILE = '<script>alert(1)</script> "/?&'
POINTED = (
    'בְּרֵאשִׁית (דף ב\') וְאָמַר רַב־הוּנָא: "אַף עַל פִּי" שֶׁ[א]מַר, װדאי ﭏהים וכו׳ 12 abc ודאמרינן אע״פ סוף. כמו בחמור'
)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:9000", "Origin": "http://127.0.0.1:9000"}, 200),
        ({"Host": "localhost.example"}, 403),
        ({"Host": "other.example:8765"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
    ],
)
def test_only_its_own_pages_are_answered(client, headers, status):
    response = client.get("/", headers=headers, query_string={"key": KEY}, follow_redirects=True)
    assert response.status_code == status
    assert ("Avraham" in response.text) == (status == 200)
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]


@pytest.mark.usefixtures("blank_charts")
def test_titles_and_texts_are_escaped_on_every_page(warehouse, texts, client, tmp_path):
    corpus.add_work(texts, HOSTILE, HOSTILE, f"{HOSTILE} זכוכית {corpus.text('x', 1)}")
    warehouse.ingest(texts)
    warehouse.unmask(HOSTILE, name=HOSTILE, **corpus.QUICK)
    warehouse.report(HOSTILE, tmp_path / "report.html")
    document = warehouse.sql("select document_id from documents where contains(work, '<')").item()
    pages = [
        *(visit(client, address) for address in ("/", "/studies", "/schedule", f"/document/{document}")),
        *(
            visit(client, address)
            for address in ("/ask/verify", f"/passages?name=alef&name={quote(HOSTILE)}")
        ),
        *(visit(client, address, name=HOSTILE) for address in ("/work", "/study")),
        visit(client, "/concordance", term="זכוכית"),
        visit(client, "/concordance", term=f"{HOSTILE} לא", in_work=HOSTILE),
        html.fromstring(client.get("/work", query_string={"name": HOSTILE + "x"}).text),
        html.fromstring(
            client.post(
                "/sql", data={"query": 'select work as "<script>" from works -- </textarea><script>'}
            ).text
        ),
        html.parse(tmp_path / "report.html").getroot(),
    ]
    for page in pages:
        assert HOSTILE in page.body.text_content()
        assert not page.xpath("//script[not(@src)]")


def test_a_concordance_line_leads_to_its_marked_hit(warehouse, texts, client):
    filler = corpus.text("x", 1, words=text_pages.WORDS_A_PAGE * 2 - 8)  # so a phrase runs over a page's end
    corpus.add_work(texts, "long", "x", f"{filler} {POINTED}")
    warehouse.ingest(texts)
    for term, level, marked in [
        ("אף על פי", "word", ["אַף עַל פִּי", "אע״פ"]),
        ("הונא", "form", ["הוּנָא"]),
        ("וכו'", "form", ["וכו׳"]),
        ("חמר", "stem", ["בחמור"]),
        ("וד-", "affix", ["ודאמרינן"]),
        ("_סו", "letters", ["סוף"]),
        ("כמו ב…", "pattern", ["כמו בחמור"]),
    ]:
        page = visit(client, "/concordance", term=term, level=level, work="long")
        links = page.xpath("//td[@class='context hit']/a/@href")
        assert all(link.endswith("#hit") for link in links)
        assert [visit(client, link).xpath("string(//mark[@id='hit'])") for link in links] == marked


def test_each_family_of_features_leads_to_its_level(client):
    assert LEVELS.keys() - {LETTERS} < relations.families().keys()
    assert {"word", "pattern", *LEVELS.values()} == concordance.LEVELS.keys()
    table = pl.DataFrame(
        {"family": ["affixes", "stems", "words"], "features": [["-ים"], ["כתב"], ["by words"]]}
    )
    with client.application.test_request_context():
        shown = [html.fromstring(str(row[1])) for row in cells(table, PageLinks(), 10, []).rows]
    assert [[unquote(link) for link in cell.xpath("//@href")] for cell in shown] == [
        ["/concordance?term=-ים&level=affix"],
        ["/concordance?term=כתב&level=stem"],
        [],
    ]


def test_the_pages_of_a_concordance_are_the_macros_lines(warehouse, client, monkeypatch):
    monkeypatch.setattr(concordance, "LINES_A_PAGE", 200)
    expected = warehouse.sql(
        "select before, hit, after from search('ו', level := 'letters', width := 7) where work = 'bet'"
    )
    page, lines = visit(client, "/concordance", term="ו", level="letters", work="bet"), []
    while True:
        lines += [
            tuple(cell.text_content() for cell in row[:3])
            for row in page.xpath("//table[@class='lines']/tbody/tr")
        ]
        if not (following := page.xpath("//a[@rel='next']/@href")):
            break
        page = visit(client, following[0])
    assert len(lines) > concordance.LINES_A_PAGE
    assert lines == expected.rows()


def test_a_search_without_end_is_stopped(warehouse):
    endless = "document_id in (from range(10000000000000) where hash(range) = 1)"
    with pytest.raises(ChatDbError, match=r"stopped after 0\.5 seconds"):
        warehouse.search("לא", where=endless, seconds=0.5)


def test_the_readers_pages_lose_no_text(warehouse, texts):
    corpus.add_work(texts, "pointed", "x", POINTED)
    warehouse.ingest(texts)
    document_id = warehouse.sql("select document_id from documents_of('pointed')").item()
    text, starts = Text(warehouse, document_id), range(1, len(forms(POINTED)) + 1, 3)
    none = marks.on_page(warehouse, document_id, 1, 100)
    pages = [
        each
        for first in starts
        for _, own in text.page(first, 3, first + 1, 1, none)
        for piece in own
        for each, _ in piece.words
    ]
    assert "".join("".join(pages).split()) == "".join(POINTED.split())


@pytest.mark.parametrize(
    ("address", "status", "said"),
    [
        ("/work?name=alif", 404, "Did you mean 'alef'"),
        ("/work?name=alef&page=99&witness=none", 200, "alef"),
        ("/work?name=alef@7..", 400, "not divided into passages"),
        ("/document/1", 404, "no document 1"),
        ("/study?name=opne", 400, "Did you mean 'open'"),
        ("/chart.svg?name=open&chart=curves&run=99", 404, "run again"),
        ("/study/download?name=open&table=99", 404, "Not Found"),
        ("/concordance?term=זכוכית", 200, "does not occur"),
        ("/concordance?term=לא&work=alif&page=x", 400, "Did you mean 'alef'"),
        ("/concordance?term=לא&in_work=alif", 400, "Did you mean 'alef'"),
        ("/concordance?term=לא&label=author&value=nobody", 400, "There is no author 'nobody'"),
        ("/concordance?term=לא&label=1=1&value=x", 400, "no label"),
        ("/concordance?term=לא|", 400, "between two words"),
        ("/concordance?term=לא&level=roots", 400, "no level"),
    ],
)
def test_a_wrong_address_is_explained(client, address, status, said):
    response = client.get(address)
    assert response.status_code == status
    assert said in html.fromstring(response.text).text_content()


def test_pages_say_when_corrections_wait(warehouse, client):
    addresses = ["/study?name=open", "/sql", "/concordance?term=לכן"]
    assert not any(WAITING in client.get(address).text for address in addresses)
    with (warehouse.folder / "content_words.csv").open("a", encoding="utf-8") as file:
        file.write("לכן,yes\n")
    assert all(WAITING in client.get(address).text for address in addresses)


def test_the_service_never_upgrades_the_file_itself(warehouse, client):
    with warehouse.database.write() as connection:
        connection.execute("update store.settings set value = 'other' where name = 'schema'")
    before = corpus.identity(warehouse)
    assert "start it again" in client.get("/").text
    assert corpus.identity(warehouse) == before
