import re
import shutil

import docx
import polars as pl
import pytest
from lxml import html

from chat_db import ChatDbError, Warehouse
from chat_db.studies.reuse import ranks
from tests.alignment.copying import changed, plene, text
from tests.support import ingest_rows, rows

BORROWED, VERSE, LAW, FORMULA = text("borrowed", 60), text("verse", 20), text("law", 30), text("formula", 9)
HOSTILE = "=B <script>"


def amid(seed, words):
    return text(f"before {seed}", 40) + words + text(f"after {seed}", 40)


def lines():
    reworded = [
        ("ו" + word if at % 5 == 2 else plene(word)) for at, word in enumerate(changed(BORROWED, 1, 0.1))
    ]
    own = {"A": [BORROWED, VERSE, LAW], HOSTILE: [LAW, VERSE, reworded]}
    made = [
        {"work": work, "passage": number, "text": amid((work, number), words)}
        for work, passages in own.items()
        for number, words in enumerate(passages + [FORMULA] * 5, 1)
    ]
    return [
        *made,
        {"work": "בראשית", "passage": "7", "text": amid("Genesis", VERSE)},
        {"work": "Code", "passage": "12", "text": amid("Code", LAW)},
    ]


@pytest.fixture(scope="module")
def _built(tmp_path_factory):
    base = tmp_path_factory.mktemp("parallels")
    warehouse = ingest_rows(Warehouse(base / "warehouse"), base / "texts", lines())
    warehouse.parallels("A", against=HOSTILE, name="pair")
    return warehouse


@pytest.fixture
def planted(_built, tmp_path):
    return Warehouse(shutil.copytree(_built.folder, tmp_path / "planted"))


def test_reuse_is_found_and_quotations_and_formulas_are_set_apart(_built):
    found = rows(
        _built, "select kind, passage, other_passage, source, source_passage from parallels order by parallel"
    )
    assert found[:3] == [
        ("direct", "1", "3", None, None),
        ("direct", "3", "1", None, None),
        ("quotation", "2", "2", "בראשית", "7"),
    ]
    assert {each[0] for each in found[3:]} == {"formula"} and len(found) == 3 + 25
    result = _built.result("pair")
    assert result["parallels"].row(0, named=True)["position"] == pytest.approx(41, abs=3)
    shared = result["shared_words"].filter(work="A").row(0, named=True)
    assert (
        shared["words"] == pytest.approx(90, abs=8) and shared["share"] == shared["words"] / shared["length"]
    )
    assert "2 direct parallels" in result.finding and "(בראשית)" in result.finding


def test_the_aligned_words_are_the_two_stretches(_built):
    result = _built.result("pair")
    for row in result["parallels"].head(3).iter_rows(named=True):
        words = result["parallel_words"].filter(parallel=row["parallel"]).sort("place")
        for side in ("", "other_"):
            forms = _built.query(
                "select form from tokens where document_id = ? and position between ? and ? order by position",
                *(row[side + name] for name in ("document_id", "position", "last_position")),
            )
            assert words[f"{side}reading"].drop_nulls().to_list() == forms["form"].to_list()
    first = result["parallel_words"].filter(parallel=1)
    assert {"spelling", "substitution"} <= set(first["difference"])
    assert (
        first["difference"].is_null().to_list()
        == first["reading"].eq_missing(first["other_reading"]).to_list()
    )


def test_a_named_source_counts_for_others_and_not_against_itself(planted):
    found = planted.parallels("A", source="Code")["parallels"].filter(passage="3")
    assert sorted(found.select("other_work", "kind", "source", "elsewhere").rows()) == [
        (HOSTILE, "quotation", "Code", 1),
        ("Code", "direct", None, 1),
    ]


def test_all_against_all_lists_each_once_and_parallels_of_turns_them(planted):
    planted.parallels(all=True, name="all", aligned=0)
    pairs = rows(
        planted, "select work, other_work, kind from parallels where study = 'all' and kind <> 'formula'"
    )
    assert sorted(pairs).count(("בראשית", "A", "direct")) == 1 and len(pairs) == 7
    own = "select other_work from parallels_of('A@..3') where study = 'all' and work = 'A' order by 1"
    assert rows(planted, own) == [(HOSTILE,)] * 3 + [("Code",), ("בראשית",)]
    assert rows(planted, "select formulas from shared_words where work = 'A' and other_work = 'A'") == [(10,)]


def test_a_verse_is_set_apart_without_the_bible_and_a_new_source_makes_the_study_stale(warehouse, texts):
    verse = "בראשית ברא אלהים את השמים ואת הארץ והארץ היתה תהו ובהו וחשך על פני תהום".split()  # noqa: SIM905
    made = [{"work": work, "text": amid(work, verse)} for work in "AB"]
    result = ingest_rows(warehouse, texts, made).parallels("A", against="B")
    assert result["parallels"].select("kind", "source").rows() == [("quotation", "Bible")]
    assert result.finding.startswith("No direct parallel was found between A and B.")
    ingest_rows(warehouse, texts, [*made, {"work": "a book of any name", "text": verse}])
    assert warehouse.studies()["state"].item() != "current"
    warehouse.refresh()
    assert rows(warehouse, "select source from parallels") == [("a book of any name",)]


def test_a_title_makes_a_source_only_if_it_is_the_whole_title():
    sources = {
        "Mishnah": 1,
        "משנה בבא קמא": 1,
        "Tosefta Shevi'it": 3,
        "תלמוד ירושלמי": 3,
        "I Kings": 0,
        "ויקרא רבה": 4,
    }
    later = [
        "Tosefta Kifshuta",
        "תוספתא כפשוטה",
        "Mishnah LaMelech",
        "משנה ברורה",
        "משנה תורה",
        "תלמוד תורה",
        "Genesis notes",
    ]
    found = ranks._by_labels(pl.DataFrame({"work": [*sources, *later], "author": None, "category": None}))
    assert dict(found.rows()) == sources | dict.fromkeys(later)


def test_a_passage_that_only_a_shorter_witness_has_is_searched(warehouse, texts):
    made = [("W", "long", "1", text(1, 300)), ("W", "short", "2", amid(2, LAW)), ("X", "", "1", amid(3, LAW))]
    made.append(("W", "third", "1r", text(1, 300)[:100]))
    ingest_rows(
        warehouse,
        texts,
        [dict(zip(["work", "witness", "passage", "text"], each, strict=True)) for each in made],
    )
    assert warehouse.parallels("X")["parallels"].select("other_work", "other_passage").rows() == [("W", "2")]
    assert warehouse.parallels("W", against="W")["parallels"].is_empty()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Name a work"),
        ({"work": "A", "all": True}, "Name a work"),
        ({"work": "A", "against": "Cod"}, "Did you mean 'Code'"),
        ({"work": "A", "source": "Cod"}, "Did you mean 'Code'"),
        ({"work": "A", "where": "work = 'A'"}, "no other work"),
    ],
)
def test_a_wrong_question_is_refused(_built, options, message):
    with pytest.raises(ChatDbError, match=message):
        _built.parallels(**options)


def test_the_reader_marks_a_parallel_on_either_side_and_leads_to_its_alignment(_built, pages):
    client, row = pages(_built), _built.result("pair")["parallels"].row(1, named=True)
    for side in ("", "other_"):
        page = html.fromstring(client.get(f"/document/{row[side + 'document_id']}?at=45&length=2").text)
        assert "".join(page.xpath("//div[@class='text']//span[@class='direct']//text()")).split() == LAW
        assert page.get_element_by_id("hit").text_content().split() == LAW[4:6]
        assert len(page.find_class("text")[0].text_content().split()) == 110
    aligned = client.get(page.xpath("//ol//a/@href")[0]).text
    assert "<script>" not in aligned.partition("<main")[2].partition("</main")[0]
    assert html.fromstring(aligned).xpath("//section//tr[1]/td/text()") == LAW
    assert client.get(f"/parallel/{_built.result('pair').run['run_id']}/999").status_code == 400


def test_a_stale_study_marks_nothing(warehouse, texts, pages):
    made = [{"work": work, "passage": "1", "text": amid(work, LAW)} for work in "AB"]
    (document_id,) = ingest_rows(warehouse, texts, made).parallels("A", name="old")["parallels"][
        "document_id"
    ]
    ingest_rows(warehouse, texts, [made[0] | {"text": LAW[:3]}, made[1]])
    page = pages(warehouse).get(f"/document/{document_id}").text
    assert 'class="direct"' not in page and "parallels is stale" in page
    with pytest.raises(ChatDbError, match="stale"):
        warehouse.parallel("old", 1)


def test_the_report_and_word_show_them_aligned(_built, tmp_path):
    _built.report("pair", tmp_path / "pair.html")
    page = (tmp_path / "pair.html").read_text("utf-8")
    assert len(re.findall('class="partitur"', page)) == 28 and "<script>" not in page and "<img" in page
    _built.export("pair", tmp_path / "pair.docx")
    assert any(
        "both quote בראשית 7" in each.text for each in docx.Document(tmp_path / "pair.docx").paragraphs
    )
    for source, name, cause in (
        ("pair", "pair.xml", "has none"),
        ("works", "works.docx", "A table cannot be"),
    ):
        with pytest.raises(ChatDbError, match=cause):
            _built.export(source, tmp_path / name)
        assert not (tmp_path / name).exists()


def test_the_known_parallels_of_mishnah_and_tosefta(warehouse, shared):
    warehouse.ingest(shared / "corpora/parallels")
    found = warehouse.parallels("Mishnah", aligned=0)["parallels"]
    links = pl.read_csv(shared / "corpora/parallels-links.tsv", separator="\t", infer_schema=False)
    pairs = set(found.select("passage", "other_passage").rows())
    assert len(pairs) <= 1500 and len(pairs & set(links.select("mishnah", "tosefta").rows())) >= 0.92 * len(
        links
    )
