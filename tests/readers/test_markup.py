"""Only the author's words come out of Word, HTML, Markdown, Orayta's books and plain text."""

import pytest

from chat_db.errors import ChatDbError
from chat_db.hebrew.tokeniser import forms
from tests.readers.saving import as_word, as_zip, read, sections
from tests.support import prose

STYLES = """
    <style styleId="hidden"><rPr><vanish/></rPr></style><style styleId="heir"><basedOn val="hidden"/></style>
    <style styleId="raised"><rPr><vertAlign val="superscript"/></rPr></style>
    <style styleId="head"><name val="heading 1"/><pPr><numPr><numId val="3"/></numPr></pPr></style>"""


def words(name, content, **options):
    return " ".join(forms("\n".join(each.text for each in read(name, content, **options).documents)))


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>" + run("בא ") + run("סוד ", '<rStyle val="heir"/>') + run("רב") + "</p>", "בא רב"),
        (
            '<p><pPr><pStyle val="hidden"/></pPr>' + run("סוד ") + run("בא", '<vanish val="0"/>') + "</p>",
            "בא",
        ),
        ('<p><pPr><pStyle val="hidden"/></pPr>' + run("בא", '<rStyle val="hidden"/>') + "</p>", "בא"),
        ("<p>" + run("בא") + run("ג", '<rStyle val="raised"/>') + "</p>", "בא ג"),
        ("<p>" + run("בא ") + run("רב", "<strike/>") + "</p>", "בא"),
        (
            f"<p>{run('בא')}</p><sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent><p>{run('לחץ')}</p></sdtContent></sdt>",
            "בא",
        ),
        (f"<sdt><sdtPr/><sdtContent><p>{run('בא')}</p></sdtContent></sdt>", "בא"),
        (f"<p><pPr><rPr><del/></rPr></pPr>{run('בא הסו')}</p><bookmarkEnd/><p>{run('פר')}</p>", "בא הסופר"),
        (f"<p><pPr><rPr><del/></rPr></pPr>{run('בא')}</p>", "בא"),
    ],
)
def test_word_is_read_as_it_is_shown(body, expected):
    assert words("a.docx", as_word(body, STYLES)) == expected


def test_a_heading_that_is_only_words_own_number_opens_a_document():
    numbering = """<abstractNum abstractNumId="1"><lvl ilvl="0"><start val="41"/></lvl></abstractNum>
        <num numId="3"><abstractNumId val="1"/></num>"""
    body = "".join(f'<p><pPr><pStyle val="head"/></pPr></p><p>{run(text)}</p>' for text in ("בא", "כתב"))
    assert sections(read("a.docx", as_word(body, STYLES, numbering))) == [("41", "בא"), ("42", "כתב")]


@pytest.mark.parametrize("name", ["a.html", "a.txt", "a.md"])
@pytest.mark.parametrize(
    "aside",
    [
        "<del>מחוק <b>מאד</b></del>",
        "<S>מחוק</S>",
        "<strike>מחוק</strike>",
        '<span style="text-decoration: line-through">מחוק <span>מאד</span></span>',
        f"<!-- <h2>כותרת</h2> {prose(1, 2000)} -->",
    ],
    ids=range(5),
)
def test_what_is_struck_out_or_a_comment_is_not_the_authors(name, aside):
    assert words(name, f"<p>בא {aside} הסו<ins>פר</ins></p>") == "בא הסופר"


def test_comments_as_word_and_google_docs_save_them():
    page = """<html><style>.c1{color:red}/* x */.c3, .c2 {text-decoration:line-through}</style>
        <p>בא <span class="c1 c3">רב</span>
        <a class="msocomanchor">[א1]</a>הסופר<a id="cmnt_ref1">[א]</a></p>
        <div style="mso-element:comment-list"><p>לבדוק</p></div><div><p><a id="cmnt1">[א]</a>לבדוק</p></div></html>"""
    assert words("a.html", page) == "בא הסופר"


def test_markdown_without_its_notes():
    text = """---
title: כותרת
---
# ספר
## סימן א
בא[^א] ~~רב~~ **ה**סופר^[הערה] אל [העיר](https://example.org/עיר "קישור") ![תמונה](a.png)
[שאלה]: מה

[^א]: הערה

    ארוכה

סימן ב
------
    [שלשים](שלשת)
"""
    documents = read("a.md", text).documents
    assert [(each.passage, " ".join(forms(each.text))) for each in documents] == [
        ("סימן א", "בא הסופר אל העיר שאלה מה"),
        ("סימן ב", "שלשים שלשת"),
    ]


def test_markdown_may_open_with_a_rule():
    assert words("a.md", "---\n\nבא הסופר\n\n---\n\nוכתב") == "בא הסופר וכתב"


def test_the_notes_of_an_ebook():
    assert (
        words("a.html", '<p>בא<a epub:type="noteref">א</a></p><aside epub:type="footnote">הערה</aside>')
        == "בא"
    )


def test_oraytas_books():
    text = """&UniqueId=9&RavMechaber=המחבר
// הערת המקליד
$ שם הספר
# חלק א
~ פרק א
! {א}
[[בא]] הסופר<!-- הערה
~ ארוכה -->
! {ב}
<b>וכתב</b>
**INDEX_WRITE=מפתח
~ פרק ב
ישב הרב"""
    expected = [("חלק א, פרק א", "[בא] הסופר\nוכתב"), ("חלק א, פרק ב", "ישב הרב")]
    assert sections(read("a.txt", text.encode("cp1255"))) == expected
    assert sections(read("a.txt", text.split("\n", 2)[2])) == expected
    assert sections(read("a.obk", as_zip({"BookText": text, "SearchDB": "מפתח"}))) == expected


@pytest.mark.parametrize(
    "text",
    ["{{כותרת|ספר}}\nבא הסופר", "==פרק א==\nבא [[הסופר]]", "בא [[סופר סתם|הסופר]]", "בא<ref>הערה</ref>"],
)
def test_wikitext_is_refused_with_what_to_save_instead(text):
    with pytest.raises(ChatDbError, match="as a web page"):
        read("a.txt", text)


def test_a_scribes_deletion_is_left_out_and_named():
    text = "בא [[הר[ב]]] הסו[[ו]]פר ⟦אל⟧ ל[עיר ו]כתב (שם)"
    assert words("a.txt", text) == "בא הסופר לעיר וכתב שם"
    assert words("a.txt", text, drop_brackets=True) == "בא הסופר לעיר וכתב"
    assert "struck out" in read("a.txt", text).notes[0]


@pytest.mark.parametrize(
    "garble",
    [
        lambda line: line.encode().decode("cp1252", "replace"),
        lambda line: line.encode().decode("latin-1").replace("\x85", ""),
        lambda line: line.encode().decode("cp1255", "ignore"),
        lambda line: line.encode("cp1255").decode("latin-1"),
        lambda line: line.encode("cp1255").decode(errors="replace"),
        lambda line: line.encode("ascii", "replace").decode(),
    ],
)
def test_a_garbled_part_is_named_by_its_lines(garble):
    lines = [prose(seed, 12) for seed in range(200)]
    with pytest.raises(
        ChatDbError, match=f"garbled.*lines 101 to 200, from after '.*{lines[99].split()[-1]}'"
    ):
        read("a.txt", "\n".join([*lines[:100], *map(garble, lines[100:])]))
    (note,) = read("a.txt", "\n".join(["<h2>א</h2>בא", "<h2>ב</h2>" + garble(lines[0]), *lines[1:]])).notes
    assert "line 1 of ב" in note


def test_two_encodings_in_one_file_are_named_by_the_line():
    with pytest.raises(ChatDbError, match="line 3 is the first"):
        read("a.txt", "שלום לכם\nשלום\n".encode() + "בא הסופר".encode("cp1255"))


def test_yiddish_is_named_and_sound_text_is_not():
    assert "Yiddish" in read("a.txt", "און דער שרייבער איז געקומען און האט געשריבן").notes[0]
    assert read("a.txt", "בא הסופר?? וכתב 3×4 élève déjà ג׳ ד׳.").notes == []
