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
        ("אמר <supplied>לו</supplied> <note>הערה</note>רבא", "אמר … רבא"),
        ('בא <gap reason="commentary"/> <supplied reason="omitted">אל</supplied> העיר', "בא העיר"),
        ('<gap reason="damage"/>בא הס<unclear>?</unclear>פר אל', "… בא הס?פר … אל"),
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
        ("בא הסו<choice><sic>פרר</sic><corr>פר</corr></choice>ים ל<seg>בית</seg>ו", "בא הסופררים לביתו"),
        (
            '<w part="I">סו</w> <fw>דף</fw><lb/><w part="M">פ</w><pb/> <w part="F">רים</w> <w>באו</w>',
            "סופרים באו",
        ),
        ('<w part="I">סו</w> <gap/> <w>באו</w> <w part="F">תב</w>', "סו … באו תב"),
        ('<w join="right">ו</w>\n<w>כתב</w>', "וכתב"),
        ('סו-\n <lb break="no"/>פר כו¬<lb type="inWord"/>תב על־<lb/>כן', "סופר כותב על־ כן"),
        ("בא הסו<supplied>פר אל ה</supplied>עיר", "בא הסו … עיר"),
        ("<cit><quote>ברא</quote><bibl>בראשית</bibl></cit>", "ברא"),
        ('<app><rdg resp="#x">בא</rdg><rdg resp="#y">בה</rdg></app> רב', "בא רב"),
        ('בא <delSpan spanTo="#e"/>לו <note><anchor xml:id="e"/></note> רב', "בא רב"),
        ("<s>בא סופר</s><s>כתב שטר</s>", "בא סופר כתב שטר"),
        ('בא <choice><seg type="qere">הנערה</seg><seg type="ketiv">הנער</seg></choice>', "בא הנער"),
        (
            'בא <handShift new="#h2"/>קונה <handShift medium="red"/>אני <handShift new="#h1"/>סופר',
            "בא … סופר",
        ),
        ('בא <seg hand="#reader">קונה</seg> סופר', "בא … סופר"),
        (
            '<handShift new="#A"/>בא <del hand="#A">רב</del> <add hand="#B">אני</add> <handShift new="#B"/>קונה',
            "בא …",
        ),
        ('בא <anchor xml:id="a"/>סופר<app from="#a"><lem>סופר</lem><rdg wit="#B">רב</rdg></app>', "בא סופר"),
        ('בא סופר<app loc="1"><rdg wit="#B">רב</rdg></app>', "בא סופר"),
        (
            'בא <app><rdg wit="#B">רב</rdg><rdgGrp><lem>סופר</lem></rdgGrp></app><app><rdg wit="#B">טוב</rdg></app>',
            "בא סופר",
        ),
        (
            '<app><lem wit="#A">בא</lem><rdg wit="#B">בה</rdg><wit>ב</wit></app> <app><rdg wit="#A">רב</rdg></app>',
            "בא רב",
        ),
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


def witnesses(body, header="", **options):
    book = read("a.xml", as_tei(body).replace("<teiHeader/>", f"<teiHeader>{header}</teiHeader>"), **options)
    return {each.labels.get("witness"): each.text for each in book.documents}


def test_an_apparatus_without_lemmas_gives_each_witness_and_never_a_mixture():
    header = '<witness xml:id="K"/><listWit xml:id="G"><witness xml:id="M"/><witness xml:id="P"/></listWit>'
    body = """<p>בא <app><rdg wit="#G">הרב <app><rdg wit="#P">הזקן</rdg></app></rdg><rdg>הסופר</rdg></app>
        וכ<app><rdgGrp wit="#K #M"><rdg hand="#h2">י</rdg><rdg>ו</rdg></rdgGrp></app>תב</p>"""
    assert witnesses(body, header) == {"K": "בא הסופר וכותב", "M": "בא הרב וכותב", "P": "בא הרב הזקן וכתב"}


def test_a_witness_has_nothing_where_it_is_torn():
    def mark(kind, siglum):
        return f'<app><rdg wit="#{siglum}"><{kind}/></rdg></app>'

    body = f"<p>בא {mark('lacunaStart', 'A')}הסופר {mark('witStart', 'B')}אל {mark('lacunaEnd', 'A')}העיר</p>"
    assert witnesses(body) == {"A": "בא … העיר", "B": "… אל העיר"}


def test_an_edition_gives_its_lemmas_or_all_its_witnesses():
    body = '<p>בא <app><lem wit="#A">הסופר</lem><rdg wit="#B">הרב</rdg></app></p>'
    assert witnesses(body) == {None: "בא הסופר"}
    assert "--all-versions takes A, B" in read("a.xml", as_tei(body)).notes[0]
    assert witnesses(body, all_versions=True) == {"A": "בא הסופר", "B": "בא הרב"}
    apart = '<listApp><app><lem>בא</lem></app></listApp><div type="apparatus"><p>נוסח אחר</p></div>'
    assert witnesses(f"<p>בא הסופר</p>{apart}") == {None: "בא הסופר"}


@pytest.mark.parametrize(
    ("header", "text"),
    [
        ('<handNote xml:id="yosef" scope="major"/><handNote xml:id="reader" scope="minor"/>', "בא הרב"),
        ('<handNote xml:id="yosef"/>', "בא הרב"),
        ('<handNote xml:id="yosef" scope="minor"/>', "בא הסופר"),
    ],
)
def test_the_header_says_whose_the_corrections_are(header, text):
    body = '<p>בא <subst hand="#yosef"><del>הסופר</del><add>הרב</add></subst></p>'
    assert witnesses(body, header) == {None: text}


def test_marks_hold_in_the_order_of_the_file():
    body = """<div n="1"><p>בא <addSpan hand="#h2" spanTo="#e"/>נוסף</p></div><anchor xml:id="e"/>
        <div n="2"><p>רב</p></div><addSpan hand="#h2" spanTo="#f"/>
        <div n="3"><p>נוסף <anchor xml:id="f"/>וכתב</p></div>"""
    assert sections(read("a.xml", as_tei(body))) == [("1", "בא"), ("2", "רב"), ("3", "וכתב")]
    body = '<head><milestone unit="chapter" n="7"/>פרק</head><p>בא</p>'
    assert sections(read("a.xml", as_tei(body))) == [("7", "בא")]
    assert witnesses('<p>בא <handShift new="#B"/>קונה</p>', '<handNote xml:id="B"/>') == {None: "בא …"}


def test_sigla_that_are_printed_after_their_readings():
    body = "<p><app><rdg>בא</rdg><wit>A</wit><rdg>בה</rdg><wit>B, C</wit></app></p>"
    assert witnesses(body) == {"A": "בא", "B": "בה", "C": "בה"}


def test_a_later_hand_goes_on_into_the_next_chapter_and_is_named():
    body = '<div n="1"><p>בא <handShift new="#h2"/>אני</p></div><div n="2"><p>קונה <handShift new="#h1"/>רב</p></div>'
    book = read("a.xml", as_tei(body))
    assert sections(book) == [("1", "בא …"), ("2", "… רב")]
    assert "Another hand than the first wrote 2" in book.notes[0]


@pytest.mark.parametrize(
    ("ids", "siglum"),
    [
        ("ch.1 ch.2", None),
        ("Chapter.1 Chapter.2", None),
        ("p.1 p.2", None),
        ("Gen.1 Exod.2", None),
        ("P.1 P.2", "P"),
    ],
)
def test_only_a_siglum_names_a_witness(ids, siglum):
    book = read("a.xml", as_tei("".join(f'<div xml:id="{each}"><p>בא</p></div>' for each in ids.split())))
    assert (book.labels.get("witness"), sections(book)) == (siglum, [("1", "בא"), ("2", "בא")])


def test_milestones_open_chapters_also_across_pages():
    body = """<div type="page" n="1r"><p>פתיחה <milestone unit="book" n="4"/><milestone unit="chapter" n="1"/>בא
        </p></div><div type="page" n="1v"><p>הסופר <milestone unit="verse" n="2"/>אל
        <milestone unit="chapter" n="2"/>העיר
        <milestone unit="book" n="5"/><milestone unit="chapter"/>וכתב</p></div>"""
    expected = [(None, "פתיחה"), ("4.1", "בא\nהסופר אל"), ("4.2", "העיר"), ("5.1", "וכתב")]
    assert sections(read("a.xml", as_tei(body))) == expected


def test_what_stands_beside_an_edition_is_named_and_left_out():
    def division(kind, text):
        return f"<div {kind}><p>{text}</p></div>"

    targum = division('type="translation"', "אתא ספרא")
    others = division('type="commentary"', "פירוש") + division('type="edition" subtype="normalised"', "אתה")
    book = read("a.xml", as_tei(targum + division('type="edition"', "בא") + others))
    assert sections(book) == [(None, "בא")]
    assert "'translation', 'commentary', 'edition normalised'" in book.notes[0]
    assert sections(read("a.xml", as_tei(targum))) == [("1", "אתא ספרא")]
    parts = division('type="edition" n="1"', "בא") + division('type="edition" n="2"', "כתב")
    assert sections(read("a.xml", as_tei(parts))) == [("1", "בא"), ("2", "כתב")]


def test_a_transcription_by_surfaces():
    page = (
        '<zone type="NumberingZone"><line>יב</line></zone><zone><line>בא הסופר</line><line>וכתב</line></zone>'
    )
    text = (
        f'<TEI><sourceDoc><surface n="1r">{page}</surface><surface n="1v">{page}</surface></sourceDoc></TEI>'
    )
    assert sections(read("a.xml", text)) == [("1r", "בא הסופר\nוכתב"), ("1v", "בא הסופר\nוכתב")]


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
