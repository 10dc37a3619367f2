import zipfile
from difflib import SequenceMatcher

import docx
import openpyxl
import polars as pl
import pytest
from lxml import html

from chat_db import ChatDbError, Warehouse
from tests.alignment.copying import changed, planted, plene, splits, text, vocabulary
from tests.support import ingest_rows, rows, table, write

CHAPTERS = {str(number): text(f"chapter {number}", 120) for number in range(1, 5)}
HOSTILE = '=כ"י <b> 1'
FORMS = "select witness, passage, list(form order by position) from tokens natural join documents"
FORMS += " group by all order by all"


def lines(witnesses):
    return [
        {"work": "W", "witness": witness, "passage": passage, "text": words}
        for witness, own in witnesses.items()
        for passage, words in own.items()
    ]


def with_words(words, places):
    """The copy with other words at those places, the same in every copy."""
    return [vocabulary()[at] if at in places else word for at, word in enumerate(words)]


def readings(result):
    grouped = (
        result["collations"].drop_nulls("reading").sort("place").group_by("witness", "passage").agg("reading")
    )
    return grouped.sort("witness", "passage").rows()


@pytest.fixture(scope="module")
def collated(tmp_path_factory):
    """a and b spell otherwise, c and the fourth share variants, and the leaf has those of c."""
    base, second = tmp_path_factory.mktemp("collate"), CHAPTERS["2"]
    shared = with_words(second, range(10, 110, 8))
    witnesses = {
        "a": CHAPTERS,
        "b": {passage: list(map(plene, words)) for passage, words in CHAPTERS.items()},
        "c": CHAPTERS | {"2": shared, "3": CHAPTERS["3"][:30] + CHAPTERS["3"][35:]},
        HOSTILE: {"2": shared, "3": [*CHAPTERS["3"][:60], "[...]", *CHAPTERS["3"][70:]], "4": CHAPTERS["4"]},
    }
    write(
        base / "texts",
        {"leaf.txt": " ".join(shared[15:] + CHAPTERS["3"][:20]), "other.txt": " ".join(text(9, 80))},
    )
    warehouse = ingest_rows(Warehouse(base / "warehouse"), base / "texts", lines(witnesses))
    warehouse.collate("W", name="all")
    return warehouse


def test_readings_are_forms_and_only_real_variants_count(collated):
    result = collated.result("all")
    assert [each for each in readings(result) if each[0] != "leaf"] == [
        each for each in rows(collated, FORMS) if each[0]
    ]
    agreements = {(one, other): rest for one, other, *rest in result["agreements"].rows()}
    assert agreements["a", "b"] == [480, 1, 0]
    assert agreements["c", "b"] == agreements["b", "c"] == [480, pytest.approx(1 - 18 / 480), 14]
    assert agreements["c", HOSTILE] == [350, pytest.approx(1 - 5 / 350), 1]
    assert rows(collated, "select witness, count(*) from collations where reading is null group by 1") == [
        ("c", 5)
    ]


def test_a_leaf_is_found_by_its_words_and_sides_with_its_family(collated):
    result = collated.result("all")
    assert result["fragment_places"].rows() == [("leaf", "2", 105), ("leaf", "3", 20)]
    assert [sorted(each) for each in result["sidings"]["agreeing"]] == [[HOSTILE, "c"]] * 12
    assert "'leaf' is found in 2 and 3" in result.finding and "clearly less with a and b" in result.finding
    assert f"It reads {vocabulary()[18]} with" in result.finding and "other" not in result.finding


def test_the_apparatus_is_read_back_with_its_names_passages_and_lacunae(collated, warehouse, texts):
    collated.export("all", texts / "W.xml")
    assert not warehouse.ingest(texts).problems
    assert rows(warehouse, FORMS) == readings(collated.result("all"))
    assert rows(warehouse, "select count(*) from documents where length = 0") == [(0,)]
    again = warehouse.collate("W", fragment="leaf")["agreements"]
    assert sorted(again.rows()) == sorted(collated.result("all")["agreements"].rows())


def test_the_synopsis_reads_from_right_to_left_in_every_format(collated, tmp_path, pages):
    expected = [word for words in CHAPTERS.values() for word in words]
    for ending in ("docx", "xlsx"):
        collated.export("all", tmp_path / f"all.{ending}")
    lines = [
        [cell.text for cell in row.cells]
        for table in docx.Document(tmp_path / "all.docx").tables
        for row in table.rows
        if row.cells[0].text == "a"
    ]
    assert [word for line in lines for word in line[1:]] == expected
    assert b"<w:bidiVisual/>" in zipfile.ZipFile(tmp_path / "all.docx").read("word/document.xml")
    sheet = openpyxl.load_workbook(tmp_path / "all.xlsx")["synopsis"]
    columns = {column[0].value: column for column in sheet.columns}
    assert sheet.sheet_view.rightToLeft and [each.value for each in columns["a"][1:]] == expected
    assert columns[HOSTILE][0].data_type == "s" and columns[HOSTILE][1].value == "…"
    client = pages(collated)
    study = html.fromstring(client.get("/study?name=all").text)
    page = html.fromstring(client.get(study.xpath("//a[.='Read all of it']/@href")[0]).text)
    assert page.xpath("//table[@dir='rtl']/tr[th='a']/td/text()") == expected and not page.xpath("//main//b")
    assert len(page.xpath("//td[@class='omission']")) == 5
    downloads = [client.get(each) for each in page.xpath("//a[contains(@href, 'download')]/@href")]
    assert [each.data[:2] for each in downloads] == [b"PK", b"PK", b"<?"]


def test_an_exported_synopsis_is_no_text_of_its_folder(collated, small, texts):
    collated.export("all", texts / "all.docx")
    assert "exports of chat-db are passed over: all.docx" in " ".join(small.ingest(texts).notes)


def test_a_planted_tree_is_recovered_whatever_the_names_and_order(tmp_path):
    copies, true = planted(text("tree", 1200), 7, seed=3)
    names, results = dict(zip(copies, "zyxwvut", strict=True)), []
    for folder, own in (
        ("first", copies),
        ("second", {names[each]: copies[each] for each in reversed(copies)}),
    ):
        made = lines({name: {"": words} for name, words in own.items()})
        results.append(
            ingest_rows(Warehouse(tmp_path / folder), tmp_path / f"{folder}-texts", made).collate("W")
        )
    first, second = results
    supports = splits(first["witness_branches"])
    assert set(supports) == true and min(supports.values()) > 0.9
    cells = ["place", "witness", "reading", "variant", "difference"]
    assert (
        first["collations"]
        .select(cells)
        .with_columns(pl.col("witness").replace(names))
        .equals(second["collations"].select(cells))
    )
    assert first["witness_branches"].drop("witnesses").equals(second["witness_branches"].drop("witnesses"))


def test_witnesses_without_a_variant_have_no_groups(warehouse, texts):
    write(texts, {f"{name}.csv": table(lines({name: {"1": " ".join(CHAPTERS["1"])}})) for name in "abcde"})
    warehouse.ingest(texts)
    result = warehouse.study("collate", charts=True, work="W")
    assert len(result["witness_branches"]) == 5
    assert result["witness_branches"]["support"].is_null().all() and "No grouping" in result.finding


WHOLE = [word for words in CHAPTERS.values() for word in words]
DIVISIONS = {
    "no passages": {"": WHOLE},
    "other names": dict(zip("אבגד", CHAPTERS.values(), strict=True)),
    "numbered from 0": {str(number): words for number, words in enumerate(CHAPTERS.values())},
    "another order": {each: CHAPTERS[each] for each in "1324"},
    "other bounds": {"1": WHOLE[:100], "2": WHOLE[100:260], "3": WHOLE[260:]},
    "pages": {f"f{at}": WHOLE[at : at + 59] for at in range(0, 480, 59)},
}


def test_words_count_before_labels(warehouse, texts):
    longer = CHAPTERS | {"5": text(5, 30)}
    result = ingest_rows(warehouse, texts, lines({"a": longer} | DIVISIONS)).collate("W")
    for name in DIVISIONS:
        assert [each[1:] for each in readings(result) if each[0] == name] == list(CHAPTERS.items()), name
    assert set(result["agreements"].select("places", "agreement").rows()) == {(480, 1)}
    assert any("other bounds stand where the others have them" in each for each in result.notes)


def test_a_lacuna_may_reach_from_one_passage_into_the_next(warehouse, texts):
    torn = CHAPTERS | {"1": CHAPTERS["1"][:95], "2": CHAPTERS["2"][25:]}
    result = ingest_rows(warehouse, texts, lines({"a": CHAPTERS, "b": torn})).collate("W")
    assert set(result["agreements"].select("places", "variants").rows()) == {(430, 0)}


def test_passages_that_the_longest_lacks_come_in_their_order(warehouse, texts):
    longest = {each: CHAPTERS[each] + text(each, 40) for each in "13"}
    others = {"b": {each: CHAPTERS[each] for each in "12"}, "c": {each: CHAPTERS[each] for each in "34"}}
    result = ingest_rows(warehouse, texts, lines({"a": longest} | others)).collate("W")
    assert result["collations"]["passage"].unique(maintain_order=True).to_list() == list("1234")


def test_a_leaf_may_be_torn_leap_or_have_another_text_on_its_back(warehouse, texts):
    leaves = {
        "torn": [word for at in range(100, 300, 12) for word in [*WHOLE[at : at + 5], "..."]],
        "leaping": WHOLE[50:100] + WHOLE[140:200] + WHOLE[400:450],
        "reused": WHOLE[250:350] + text("back", 150),
    }
    write(texts, {f"{name}.txt": " ".join(words) for name, words in leaves.items()})
    result = ingest_rows(warehouse, texts, lines({"a": CHAPTERS, "siglum": {"1r": WHOLE[130:200]}})).collate(
        "W"
    )
    found = result["collations"].filter(pl.col("witness").is_in(list(leaves)))
    assert found["reading"].to_list() == [WHOLE[place - 1] for place in found["place"]]
    assert dict(found["witness"].value_counts().rows()) == {"torn": 85, "leaping": 160, "reused": 100}
    assert "but for 150 of its 250 words" in result.finding
    assert "'siglum' is found in 2." in warehouse.collate("W@2").finding


def test_a_part_a_single_witness_and_a_leaf_that_is_not_there(warehouse, texts):
    write(texts, {"leaf.txt": " ".join(changed(CHAPTERS["3"], 1, 0.05)), "stray.txt": " ".join(text(8, 60))})
    ingest_rows(warehouse, texts, lines({"": CHAPTERS}))
    finding = warehouse.collate("W@2..", fragment="stray").finding
    assert (
        "'leaf' is found in 3." in finding
        and "Not found in W@2.., which has too few of the words: stray" in finding
    )
    for work, options, message in (
        ("W@..2", {}, "only one witness"),
        ("W", {"fragment": "leef"}, "Did you mean 'leaf'"),
    ):
        with pytest.raises(ChatDbError, match=message):
            warehouse.collate(work, **options)


def test_the_mishnah_and_its_fragments(warehouse, shared):
    warehouse.ingest(shared / "corpora/mishnah", shared / "corpora/fragments")
    result, forms = warehouse.collate("Mishnah"), rows(warehouse, FORMS)
    assert {each[:2] for each in readings(result)} == {each[:2] for each in forms}
    whole = {each[:2]: each[2] for each in forms if not each[0].startswith("S0")}
    assert whole == {each[:2]: each[2] for each in readings(result) if each[:2] in whole}
    table = result["collations"].pivot("witness", index="place", values="reading")
    diffs = (
        SequenceMatcher(None, own, whole["munich", key[1]], False)
        for key, own in whole.items()
        if key[0] == "parma"
    )
    assert (table["parma"] == table["munich"]).sum() >= 0.99 * sum(
        each.size for diff in diffs for each in diff.get_matching_blocks()
    )
    assert (
        result["witness_branches"]
        .filter(pl.col("support") > 0.9)["witnesses"]
        .to_list()
        .count(["kaufmann", "parma"])
        == 1
    )
