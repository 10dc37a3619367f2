import json

import pytest

from chat_db.errors import ChatDbError
from chat_db.hebrew.tokeniser import forms
from tests.readers.saving import as_csv, as_schema, as_sefaria, as_sefaria_text, find, labels, read, sections
from tests.support import rows, write


def test_a_responsum_is_a_document_and_empty_ones_hold_the_numbering():
    work = as_sefaria([["שאלה", "", "תשובה"], [], ["עוד"]], license="CC0", categories=["Responsa", "Rashba"])
    book = read("a.json", work)
    assert sections(book) == [("1", "שאלה\nתשובה"), ("3", "עוד")]
    assert book.labels == {
        "work": "Responsa",
        "version": "Vilna",
        "licence": "CC0",
        "category": "Responsa / Rashba",
    }


@pytest.mark.parametrize(
    ("names", "text", "passages"),
    [
        (["Daf", "Line"], [[], [], ["אמר"], ["רבא"]], ["2a", "2b"]),
        (["Chapter", "Verse", "Comment"], [[["אמר"], ["רבא"]], [["תניא"]]], ["1", "2"]),
        (["Volume", "Teshuva", "Paragraph"], [[["אמר"], ["רבא"]], [["תניא"]]], ["1.1", "1.2", "2.1"]),
        (["Paragraph"], ["אמר", "רבא"], [None]),
        (["Teshuva"], ["אמר", "רבא"], ["1", "2"]),
    ],
)
def test_the_level_that_is_a_document(names, text, passages):
    assert [
        each.passage for each in read("a.json", as_sefaria(text, sectionNames=names)).documents
    ] == passages


def test_a_complex_work_follows_its_schema():
    text = {"Extra": ["סוף"], "Gates": {"B": ["שני"], "A": ["ראשון"]}, "": [["גוף"]], "Preface": ["פתיחה"]}
    gates = {"enTitle": "Gates", "nodes": [{"enTitle": "A"}, {"enTitle": "B"}]}
    schema = {"nodes": [{"enTitle": "Preface"}, {"enTitle": ""}, gates]}
    assert sections(read("a.json", as_sefaria(text, schema=schema, sectionNames=None))) == [
        ("Preface", "פתיחה"),
        ("1", "גוף"),
        ("Gates, A", "ראשון"),
        ("Gates, B", "שני"),
        ("Extra", "סוף"),
    ]


@pytest.mark.parametrize(
    ("string", "text"),
    [
        ("<b>ב</b>ראשית<br>ברא", "בראשית\nברא"),
        ('אמר<sup class="footnote-marker">א</sup><i class="footnote">עי <i>שם</i> עוד</i> רבא', "אמר רבא"),
        ("אמר<sup>ב</sup><i class='footnote'>הערה</i> רבא", "אמר רבא"),
        ('אמ<i data-commentator="ש"ך" data-order="1"></i>ר', "אמר"),
        ('אמר <i data-label="a>ב"></i>רבא', "אמר רבא"),
        ("אמר <הגהה> רמב&quot;ם &lt;שם&gt;", 'אמר <הגהה> רמב"ם <שם>'),
    ],
)
def test_markup_and_footnotes_are_no_text(string, text):
    assert sections(read("a.json", as_sefaria([[string]]))) == [("1", text)]


@pytest.mark.parametrize("version", ["Vilna", "merged"])
def test_a_text_download_loses_its_header(version):
    body = (
        "\n\nChapter 1\n\n\n\nVerse 1\n\nאמר\n\nVerse 2\n\nרבא\n\nChapter 2\n\nChapter 3\n\nVerse 1\n\nתניא"
    )
    book = read("a.txt", as_sefaria_text(body, version))
    assert sections(book) == [("1", "אמר\nרבא"), ("3", "תניא")]
    assert book.labels == {"work": "Responsa", "version": version}


def test_the_parts_of_a_complex_text_download():
    body = "הקדמה\n\nאמר המחבר:\n\nשער א\n\n\n\nSiman 1\n\nשאלה\n\nשער ב\n\n\n\nSiman 1\n\nתשובה"
    assert sections(read("a.txt", as_sefaria_text(body))) == [
        ("הקדמה", "אמר המחבר:"),
        ("שער א 1", "שאלה"),
        ("שער ב 1", "תשובה"),
    ]


VERSIONS = {
    "Hebrew/merged.json": as_sefaria([["אמר"]], version="merged"),
    "Hebrew/merged.txt": as_sefaria_text("Teshuva 1\nאמר", "merged").encode("utf-16"),
    "Hebrew/Vilna.json": as_sefaria([["אמר רבא"]]),
    "Hebrew/Vilna.txt": as_sefaria_text("Teshuva 1\nאמר רבא"),
    "Hebrew/Warsaw.json": as_sefaria([["אמר רבה"]], version="Warsaw"),
    "Hebrew/Yiddish.json": as_sefaria([["האט געזאגט"]], version="Yiddish [yi]"),
    "English/merged.json": as_sefaria([["He said"]], version="merged", language="en"),
    "English/Soncino.txt": as_sefaria_text("Teshuva 1\nHe said", "Soncino", title_again="Responsa"),
}


def test_one_hebrew_version_is_taken_and_named(tmp_path):
    listing = find(tmp_path, VERSIONS)
    assert [file.path for file in listing.files] == [tmp_path / "Hebrew/merged.json"]
    assert (len(listing.passed_over), listing.problems) == (7, [])
    assert "Responsa: took merged.json" in listing.notes[1]


def test_all_versions_are_witnesses_and_none_is_repeated(tmp_path):
    listing = find(tmp_path, VERSIONS, all_versions=True)
    books = [read(file.name, file.path.read_bytes(), all_versions=True) for file in listing.files]
    assert [book.labels["witness"] for book in books] == ["Vilna", "Warsaw"]


def test_the_metadata_table_chooses_versions(tmp_path):
    table = "file,witness\nHebrew/Vilna.json,v\nHebrew/Warsaw.json,w"
    listing = find(tmp_path, VERSIONS | {"metadata.csv": table})
    assert labels(listing) == {"Vilna.json": {"witness": "v"}, "Warsaw.json": {"witness": "w"}}
    listing = find(tmp_path, {"metadata.csv": "file,author\nHebrew/Warsaw.json,Ran"})
    assert labels(listing) == {"Warsaw.json": {"author": "Ran"}}


def test_a_translation_that_is_asked_for_is_refused(tmp_path):
    (file,) = find(tmp_path, VERSIONS, at="Hebrew/Yiddish.json").files
    with pytest.raises(ChatDbError, match="translation"):
        read(file.name, file.path.read_bytes())


def test_a_schema_names_the_levels_also_when_it_comes_later(warehouse, texts):
    text = {"Preface": ["פתח"], "": [[["בא"], ["כתב"]], [[], [], ["ישב"]]]}
    write(texts, {"json/Kabbalah/a.json": as_sefaria(text, "A Gloss", sectionNames=None)})
    assert "schemas/<Title>.json" in warehouse.ingest(texts / "json").notes[0]
    write(
        texts,
        {"schemas/A_Gloss.json": as_schema({"Preface": ["Paragraph"], "": ["Volume", "Daf", "Paragraph"]})},
    )
    assert warehouse.ingest(texts / "json").notes == []
    assert rows(warehouse, "select list(passage order by ordinal) from documents") == [
        (["Preface", "1.1a", "1.1b", "2.2a"],)
    ]
    assert warehouse.ingest(texts).problems == []


@pytest.mark.parametrize("version", ["Taytsh [YI]", "Taytsh [yi] ", "Tafsir [Jrb]\u200f"])
def test_a_translation_is_never_taken_for_the_hebrew(tmp_path, version):
    files = {
        "merged.json": as_sefaria(
            [["בא"], ["געקומען"]], version="merged", versions=[["Vilna [ed]", ""], [version, ""]]
        ),
        "merged.txt": as_sefaria_text("Teshuva 1\n\nבא", "merged").replace("וילנא", version),
        "other.json": as_sefaria([["ער איז געקומען"]], version=version),
        "vilna.json": as_sefaria([["בא"]], version="Vilna [ed]"),
    }
    assert [file.name for file in find(tmp_path, files).files] == ["vilna.json"]
    for name in ("merged.json", "merged.txt"):
        with pytest.raises(ChatDbError, match="merged from the Hebrew and a translation, 'Ta"):
            read(name, files[name])


@pytest.mark.parametrize(
    ("verse", "fields"),
    [
        ('בא <span class="mam-kq-q">[אליו]</span> <span class="mam-kq-k">(אלו)</span> מ<sup>נ</sup>שה', {}),
        ("בא אלו [אליו] מנשה (פ)", {"categories": ["Tanakh", "Prophets"]}),
        ("בא אלו [אליו] מנשה", {"versionTitle": "Tanach with Text Only"}),
        ("בָּ֑א אל֥ו [אֵלָ֥יו] מְנַשֶּֽׁה׃ (ס)", {}),
    ],
)
def test_of_a_verse_the_written_form_counts(verse, fields):
    (document,) = read("a.json", as_sefaria([[verse]], **fields), drop_brackets=not fields).documents
    assert forms(document.text) == ["בא", "אלו", "מנשה"]


def test_a_commentary_that_quotes_a_verse_keeps_its_brackets():
    assert (
        "[לא היה]" in read("a.txt", "בְּרֵאשִׁ֖ית בָּרָ֣א אֱלֹהִ֑ים. אמר רבי יצחק [לא היה] צריך להתחיל").documents[0].text
    )


@pytest.mark.parametrize("delimiter", ",;")
def test_the_csv_download(tmp_path, delimiter):
    about = [["Index Title", *["Gloss, Part 2"] * 3], ["Version Title", "Plain", "Vilna", "Rome"]]
    about += [
        ["Language", "en", "he", "he"],
        ["Version Source", "", "", ""],
        ["Version Notes", "", "הערה", ""],
    ]
    lines = [
        ["Gloss, Part 2, Preface 1", "", "פתח", ""],
        ["Gloss, Part 2 2a:1:1", "He came", "<b>בא</b>", "בה"],
    ]
    content = as_csv([*about, *lines, ["Gloss, Part 2 2a:2:1", "", "כתב", ""]], delimiter)
    book = read("a.csv", content)
    assert sections(book) == [("Preface", "פתח"), ("2a", "בא\nכתב")]
    assert (book.labels, "'Rome', 'Plain'" in book.notes[0]) == (
        {"work": "Gloss, Part 2", "version": "Vilna"},
        True,
    )
    witnesses = [each.labels["witness"] for each in read("a.csv", content, all_versions=True).documents]
    assert witnesses == ["Vilna", "Vilna", "Rome"]
    files = {"a.csv": content, "a.json": as_sefaria([["בא"]], "Gloss, Part 2")}
    assert [file.name for file in find(tmp_path, files).files] == ["a.json"]


def test_the_cltk_folders_repeat_the_json_and_are_read_without_it(tmp_path):
    flat = {"0_Preface, 0_Paragraph": "פתח", "1_Laws, 10_Daf, 0_Line": "ישב", "1_Laws, 2_Daf, 0_Line": "בא"}
    full = {
        "0_Preface": {"0_Paragraph": "פתח"},
        "1_Laws": {"2_Daf": {"0_Line": "בא"}, "10_Daf": {"0_Line": "ישב"}},
    }
    files = {
        f"{folder}/merged.json": json.dumps({"text": text, "meta": "Daf-Line", "work": "Responsa"})
        for folder, text in (
            ("cltk-flat/Hebrew", flat),
            ("cltk-full/Hebrew", full),
            ("cltk-full/English", full),
        )
    }
    for content in files.values():
        assert sections(read("a.json", content)) == [
            ("Preface", "פתח"),
            ("Laws 2a", "בא"),
            ("Laws 6a", "ישב"),
        ]
    assert [file.path.parent.name for file in find(tmp_path, files).files] == ["Hebrew"]
    assert [file.name for file in find(tmp_path, {"json/a.json": as_sefaria([["בא"]])}).files] == ["a.json"]
