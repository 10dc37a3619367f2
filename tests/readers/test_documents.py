"""Splitting, and what each of the general formats leaves out."""

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.readers.saving import as_xlsx, read, saved, sections

OTZARIA = "<h1>ספר</h1>\n<h2>חלק א</h2>\n<h3>סימן א</h3>\n<b>ש</b>אלה\n<h2>חלק ב</h2>\n<h3>סימן א\nתשובה"


def test_a_plain_file_is_one_document():
    assert sections(read("a.txt", "סימן א\r\nשאלה\rסימן ב\u2028תשובה\n")) == [
        (None, "סימן א\nשאלה\nסימן ב\nתשובה")
    ]


def test_headings_split_unless_told_not_to():
    assert sections(read("a.txt", OTZARIA)) == [("חלק א, סימן א", "שאלה"), ("חלק ב, סימן א", "תשובה")]
    (whole,) = read("a.txt", OTZARIA, split="none").documents
    assert " ".join(whole.text.split()) == "ספר חלק א סימן א שאלה חלק ב סימן א תשובה"
    assert sections(read("a.md", "## א\nשאלה\n## א\nתשובה")) == [("א", "שאלה"), ("א (2)", "תשובה")]


def test_a_pattern_opens_numbered_sections_only():
    book = read(
        "a.txt", "הקדמה\nסִימָן א\nשאלה\nסימן לדבר הוא\n\u200f[סימן י״ב] תשובה\nסימני טרפה", split="סימן"
    )
    assert [each.passage for each in book.documents] == [None, "סימן א", "סימן יב"]
    assert book.documents[1].text == "סִימָן א\nשאלה\nסימן לדבר הוא"
    assert "line 4" in book.notes[0]


@pytest.mark.parametrize(
    ("pattern", "text", "passages"),
    [
        ("שאלה", "שאלה: ראובן מכר\nשאלה: שמעון קנה", ["שאלה 1", "שאלה 2"]),
        ("סימן|סי'", "סימן א\nאמר\nסי׳ ב\nרבא", ["סימן א", "סי' ב"]),
        ("^סימן [א-ת]+", "סימן א\nאמר\nסימן ב\nרבא", ["סימן א", "סימן ב"]),
        ("***", "אמר\n***\nרבא", [None, "*** 1"]),
    ],
)
def test_patterns(pattern, text, passages):
    assert [each.passage for each in read("a.txt", text, split=pattern).documents] == passages


@pytest.mark.parametrize("split", ["headings", "סימן"])
def test_a_split_that_finds_nothing_says_so(split):
    assert "one document" in read("a.txt", "אמר רבא", split=split).notes[0]


def test_brackets_are_dropped_but_not_from_inside_a_word_or_when_left_open():
    text = "אמר(שם [דף ב]) אנ[כ]י {הגהה} הוא (פתוח\nעוד) כאן"
    (document,) = read("a.txt", text, drop_brackets=True).documents
    assert document.text.split() == ["אמר", "אנכי", "הוא", "(פתוח", "עוד)", "כאן"]


def test_word_is_read_without_notes_and_with_changes_accepted():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "כותרת"
    document.add_heading("ספר", 0)
    document.add_heading("סימן א", 1)
    runs = """<w:r><w:t>א</w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>מר</w:t></w:r>
        <w:r><w:footnoteReference w:customMarkFollows="1" w:id="2"/><w:t>ב</w:t></w:r><w:r><w:tab/></w:r>
        <w:del><w:r><w:delText>רבה</w:delText></w:r></w:del><w:ins><w:r><w:t>רבא</w:t></w:r></w:ins>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>נסתר</w:t></w:r>"""
    document.element.body.insert(2, parse_xml(f"<w:p {nsdecls('w')}>{runs}</w:p>"))
    document.add_table(1, 1).cell(0, 0).text = "בטבלה"
    document.add_heading("סימן ב", 1)
    document.add_heading("ארוך " * 50, 2)
    assert sections(read("a.docx", saved(document))) == [
        ("סימן א", "אמר\tרבא\nבטבלה"),
        ("סימן ב", ("ארוך " * 50).strip()),
    ]


def test_a_web_page_is_read_as_it_shows():
    page = """<!DOCTYPE html><html><head><title>אתר</title><script>var a = "קוד"</script></head><body>
        <nav>תפריט</nav><h2>סימן א</h2><p><b>א</b>מר
        רבא<sup class="reference">א</sup><br>רמב&quot;ם</p><div>עוד</div><h2>סימן ב</h2><p>תניא</p>
        <ol class="references"><li>הערה</li></ol></body></html><p>סוף</p>"""
    expected = [("סימן א", 'אמר רבא\nרמב"ם\nעוד'), ("סימן ב", "תניא\nסוף")]
    assert sections(read("a.html", page)) == sections(read("a.txt", page)) == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", ",Passage,TEXT,Year\n0,1.10,אמר רבא,1310\n1,2,,1311\n2,3,English,1312"),
        ("a.xlsx", as_xlsx([["passage", "text", "year"], ["1.10", "אמר רבא", 1310.0], [2], [3, "English"]])),
        (
            "a.jsonl",
            '{"passage": "1.10", "text": "אמר רבא", "year": 1310.0, "author": null}\n\n'
            '{"passage": 2}\n{"passage": 3, "text": "English"}',
        ),
    ],
    ids=["csv", "xlsx", "jsonl"],
)
def test_a_row_is_a_document_and_rows_without_hebrew_are_named(name, content):
    book = read(name, content)
    assert sections(book) == [("1.10", "אמר רבא")]
    assert book.documents[0].labels == {"year": "1310"}
    assert book.notes == [
        "No text, and so no document, in row 3.",
        "No Hebrew text, and so no document, in 3.",
    ]


def test_unquoted_tables_keep_their_commas_and_quotation_marks():
    assert sections(read("a.csv", "text\nאמר, רבא")) == [(None, "אמר, רבא")]
    assert sections(read("a.tsv", 'passage\ttext\n1\t"שלום" אמר')) == [("1", '"שלום" אמר')]
