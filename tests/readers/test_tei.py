import re
from collections import Counter

import pytest

from chat_db import readers
from chat_db.errors import ChatDbError
from chat_db.hebrew.tokeniser import forms
from chat_db.readers.model import ReadOptions
from tests.readers.saving import as_tei, read, sections

RABBI = "<choice>\n <abbr>\n <c>ר</c>\n <am>׳</am>\n </abbr>\n <expan>רבי</expan>\n </choice>"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (f"אמר{RABBI}\n {RABBI}יוסי", "אמר ר׳ ר׳ יוסי"),
        (f"אמר ו{RABBI}", "אמר ור׳"),
        (
            "<choice><reg>שדה</reg><orig>שָדה</orig></choice> אח<choice><sic>ד</sic><corr>ר</corr></choice>",
            "שָדה אחד",
        ),
        ("אמר <supplied>לו</supplied> <note>הערה</note>רבא", "אמר רבא"),
        (
            "<label>א</label>אמר<pc>:</pc>רבא <fw>דף</fw> <surplus>ל</surplus><metamark>ב</metamark>",
            "אמר רבא",
        ),
        ('אמר <add>לו</add> <del hand="#h1">לה</del> <add hand="1h">רבא</add>', "אמר לו רבא"),
        ('אמר <add hand="h2">לו</add> <del hand="#P1.SL">לה</del> <add type="comm">פירוש</add>', "אמר לה"),
        ('<subst hand="#h2"><del>אמר</del><add>אומר</add></subst>', "אמר"),
        ('אמר <delSpan spanTo="#end"/>לו <hi>כך</hi><anchor xml:id="end"/> רבא', "אמר רבא"),
        ('אמר ה\n <lb break="no"/>\n <pb/><fw>דף</fw> חומש<lb/>כך', "אמר החומש כך"),
        (
            '<seg>רא\n <add hand="h2">ו</add>יות</seg> '
            '<seg>\n <del hand="h2">ו</del>\n <add hand="h2">כ</add>הרי</seg>',
            "ראיות והרי",
        ),
        ("אל הא<c>ל</c>\n <c>ה</c>ים", "אל האלהים"),
        ("<damage>יכול</damage>\n <damage>ל</damage>יכנס", "יכול ליכנס"),
        ("אין שם<add>בית דין</add>", "אין שם בית דין"),
        ('לאח<unclear>\n <seg type="altChar">\n <c>ר</c>\n <c>ד</c>\n </seg>\n </unclear>', "לאחר"),
        ("<w>אמר</w><w>רבא</w> ומוע<w>ד</w>", "אמר רבא ומועד"),
        ("אמר <app><rdg>רבה</rdg><lem>רבא</lem></app>", "אמר רבא"),
        ('<abbr>לע"<am>״</am>ז</abbr> <abbr>אמ׳<am>׳</am></abbr>', 'לע"ז אמ׳'),
        ("אמ<!-- a comment -->ר", "אמר"),
    ],
)
def test_the_first_hand_is_read(markup, text):
    assert sections(read("a.xml", as_tei(f'<div n="1"><ab>{markup}</ab></div>'))) == [("1", text)]


def test_chapters_are_named_by_id_even_if_mistyped_or_repeated():
    body = """<div1 xml:id="S1.4"><head>סדר</head><div2 xml:id="S1.4.1">
        <div3 xml:id="S1.4.1.1"><ab xml:id="x">אמר</ab><ab xml:id="x">רבא</ab><trailer>סליק</trailer></div3>
        <div3 xml:id="S01.4.1.2"><ab>תניא</ab></div3></div2></div1>"""
    book = read("a.xml", as_tei(body))
    assert sections(book) == [("4.1.1", "אמר\nרבא"), ("4.1.2", "תניא")]
    assert book.labels == {"witness": "S1"}


def test_chapters_are_named_by_n():
    chapter = (
        '<div n="2"><div type="mishnah" n="1"><p>אמר</p></div><div type="mishnah"><p>רבא</p></div></div>'
    )
    body = f'<div n="4"><div n="1"><p>פתיחה</p>{chapter}</div></div>'
    assert sections(read("a.xml", as_tei(body))) == [("4.1", "פתיחה"), ("4.1.2", "אמר\nרבא")]


def test_expansions_are_those_of_the_running_text():
    second = f'{RABBI} <add hand="h2">{RABBI}</add> <expan>אמ<ex>ר</ex></expan> <reg>לו</reg>'
    book = read("a.xml", as_tei(f"<div3><ab>תניא</ab></div3><div3><ab>{second}</ab></div3>"))
    assert book.expansions == [(1, "ר׳", "רבי"), (1, "אמ", "אמר")]
    assert book.documents[1].text == "ר׳ אמ"
    assert "editor's reading" in book.notes[0]


def test_entities_stay_inside_the_file(tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("סוד", encoding="utf-8")
    text = as_tei("<p>אמר &name;</p>")
    assert sections(read("a.xml", f'<!DOCTYPE TEI [<!ENTITY name "רבא">]>{text}')) == [(None, "אמר רבא")]
    with pytest.raises(ChatDbError, match="entity"):
        read("a.xml", f'<!DOCTYPE TEI [<!ENTITY name SYSTEM "{other.as_uri()}">]>{text}')
    growing = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    with pytest.raises(ChatDbError, match="entity"):
        read("a.xml", f'<!DOCTYPE TEI [<!ENTITY e0 "אמר">{growing}<!ENTITY name "&e9;">]>{text}')


def test_the_six_real_witnesses(shared):
    files = readers.find(shared / "corpora/mishnah", ReadOptions()).files
    assert len(files) == 6
    for file in files:
        book = readers.read(file, readers.load(file), ReadOptions())
        passages = [f"4.{tractate}.{chapter}" for tractate in (1, 2, 3) for chapter in range(1, 11)]
        assert [document.passage for document in book.documents] == passages
        words = Counter(forms("\n".join(document.text for document in book.documents)))
        assert 13_000 < words.total() < 13_700
        assert sum(count for word, count in words.items() if len(word) == 1) < 15
        assert sum(bool(re.search("[ךםןףץ][א-ת]", word)) for word in words) < 3
        assert not words.keys() & {"סליק", "פירקא", 'רש"י'}
        assert len(book.expansions) > 350
