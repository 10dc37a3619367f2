"""For each markup format, the words that went into a generated file are the words that come out."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chat_db.hebrew.letters import ALPHABET, final
from chat_db.hebrew.tokeniser import forms
from tests.readers import saving
from tests.readers.saving import alto_block, as_csv, as_sefaria, as_tei, as_word, page_part, read

WORDS = st.lists(st.text(ALPHABET, min_size=3, max_size=7).map(final), min_size=1, max_size=12)

# Each way to write a word has its two halves as {0} and {1}. זר is never the author's.
TAGS = ["{0}{1}", "<b>{0}</b>{1}", "{0}<i>{1}</i>", "{0}{1}<br>", "{0}<!-- זר -->{1}", "{0}<del>זר</del>{1}"]
TAGS += ['{0}{1}<sup class="footnote-marker">א</sup><i class="footnote">זר <i>זר</i></i>', "<s>זר</s> {0}{1}"]
BRACKETS = [
    "{0}{1}",
    "{0}[{1}]",
    "[{0}]{1}",
    "{0}<{1}>",
    "{0}({1})",
    "{0}//{1}//",
    "{0}[[זר]]{1}",
    "[{0}{1}]",
]
SEFARIA = [*TAGS, '<span class="mam-kq-k">({0}{1})</span> <span class="mam-kq-q">[זר]</span>']
MARKDOWN = [
    "{0}{1}",
    "**{0}**{1}",
    "~~זר~~ {0}{1}",
    "{0}{1}[^1]",
    "[{0}{1}](a.html)",
    "{0}{1}^[זר]",
    "_{0}{1}_\n",
]
TEI = [
    "{0}{1}",
    "{0}<hi>{1}</hi>",
    "{0}<unclear>{1}</unclear>",
    '{0}-<lb break="no"/>\n  {1}',
    '<w part="I">{0}</w><lb/><w part="F">{1}</w>',
    "<s>{0}{1}</s>",
    "{0}<choice><sic>{1}</sic><corr>זר</corr></choice>",
    "{0}<subst><del>זר</del><add>{1}</add></subst>",
    '{0}<app><rdg wit="#B">זר</rdg><lem>{1}</lem></app>',
    '{0}{1}<note>זר</note> <add hand="#h2">זר</add>',
    '{0}{1} <handShift new="#h2"/>זר<handShift new="#h1"/>',
    '<milestone unit="chapter"/>{0}{1}',
]
RUN = "<r><t>{}</t></r>"
BOTH = RUN.format("{0}") + "%s" + RUN.format("{1} ")
WORD = [
    BOTH % "",
    BOTH % "<del><r><delText>זר</delText></r></del>",
    BOTH % '<r><rPr><rStyle val="hidden"/></rPr><t>זר</t></r>',
    BOTH % "<r><rPr><strike/></rPr><t>זר</t></r>",
    BOTH % f"<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>{RUN.format('זר')}</sdtContent></sdt>",
    f"</p><p><pPr><rPr><del/></rPr></pPr>{BOTH % '</p><p>'}",
]
HIDDEN = '<style styleId="hidden"><rPr><vanish/></rPr></style>'
LINES = ["{0}{1}", "{0}{1}\n", "{0}¬\n{1}"]


def shuffled_page(text):
    lines = [page_part("TextLine", line, f'index="{index}"') for index, line in enumerate(text.split("\n"))]
    main = page_part("TextRegion", "זר", inside="".join(reversed(lines)))
    return saving.as_page(page_part("TextRegion", "זר", 'type="header"') + main)


def cltk(text):
    return json.dumps({"text": {"0_Chapter, 0_Verse": text}, "meta": "Chapter-Verse", "work": "Book"})


FORMATS = {
    "plain.txt": (BRACKETS, str),
    "otzaria.txt": (TAGS, "<h1>זר</h1>\n<h2>זר</h2>\n{}".format),
    "orayta.txt": (
        [*TAGS, "\n! זר\n{0}{1}", "\n~ זר\n{0}{1}", "\n// זר\n{0}{1}"],
        "&UniqueId=1\n$ זר\n{}".format,
    ),
    "a.html": (TAGS, "<html><title>זר</title><p>{}</p></html>".format),
    "a.md": (MARKDOWN, "# זר\n{}\n\n[^1]: זר".format),
    "sefaria.json": (SEFARIA, lambda text: as_sefaria([[text]])),
    "sefaria.txt": (SEFARIA, lambda text: saving.as_sefaria_text(f"Teshuva 1\n\n{text}")),
    "sefaria.csv": (
        SEFARIA,
        lambda text: as_csv([["Index Title", "A"], ["Version Title", "B"], ["A 1:1", text]]),
    ),
    "cltk.json": (SEFARIA, cltk),
    "table.csv": (TAGS, lambda text: as_csv([["text"], [text]])),
    "tei.xml": (TEI, lambda text: as_tei(f"<head>זר</head><p>{text}</p>")),
    "a.docx": (WORD, lambda text: as_word(f"<p>{text}</p>", HIDDEN)),
    "alto.xml": (LINES, lambda text: saving.as_alto(alto_block(text))),
    "page.xml": (LINES, shuffled_page),
}


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=40)
@given(WORDS, st.data())
def test_the_words_that_went_in_come_out(name, words, data):
    ways, save = FORMATS[name]
    cuts = [data.draw(st.integers(1, len(word) - 1)) for word in words]
    marked = [
        data.draw(st.sampled_from(ways)).format(word[:cut], word[cut:])
        for word, cut in zip(words, cuts, strict=True)
    ]
    book = read(name, save(" ".join(marked)))
    assert forms("\n".join(each.text for each in book.documents)) == words


@given(
    st.lists(st.dictionaries(st.sampled_from("ABC"), WORDS.map(" ".join), min_size=1), min_size=1, max_size=5)
)
@settings(max_examples=40)
def test_the_witnesses_that_went_into_an_apparatus_come_out(places):
    entries = (
        "".join(f'<rdg wit="#{siglum}">{text}</rdg>' for siglum, text in place.items()) for place in places
    )
    book = read("a.xml", as_tei("<p>" + "".join(f"בא <app>{entry}</app> " for entry in entries) + "</p>"))
    assert {each.labels["witness"]: each.text.split() for each in book.documents} == {
        siglum: " ".join(f"בא {place.get(siglum, '')}" for place in places).split()
        for siglum in set().union(*places)
    }
