"""`search` against a brute-force scan of generated text, and under the ways that people type."""

import random
import re
from fnmatch import fnmatchcase
from itertools import product

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from chat_db import ChatDbError, Warehouse
from chat_db.hebrew.affixes import CLITICS
from chat_db.hebrew.letters import medial
from chat_db.hebrew.tokeniser import forms
from chat_db.store.sqltext import literal
from tests.support import ingest_rows, rows

PRINTED = [
    "בֵּית",
    "ולבית",
    "דין",
    "הדין",
    "שטר",
    "כָּתַב",
    "כותבים",
    "מלך",
    "מלכים",
    "רמב״ם",
    "וכו׳",
    "אע״פ",
    "על",
    "פי",
    "אף",
]
PRINTED += ["אפלו", "אפילו", "ב״ד", "לו", "שלום,", "אמר:", "(הוא)", "הסו[פר]", "א-להים", "(דף ג)"]
SOUGHT = ["בית", "דין", "שטר", "כתב", "מלך", "על", "פי", "אף", "אפילו", "לו", "אמר", "מל*", "*ים", "*", "ש*ר"]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """The warehouse, and each document's tokens as printed, form, words and whether they are the editor's."""
    folder, rng = tmp_path_factory.mktemp("search"), random.Random(0)
    lines = [
        {"work": f"w{n % 2}", "passage": n, "year": 1200 + n, "text": rng.choices(PRINTED, k=300)}
        for n in range(4)
    ]
    warehouse = ingest_rows(Warehouse(folder / "warehouse"), folder / "texts", lines)
    documents = {}
    for number, *token in rows(
        warehouse,
        """select document_id, printed, form, string_split(word, ' '), editorial
        from tokens join token_characters((select list(document_id) from documents)) using (document_id, position)
        order by document_id, position""",
    ):
        documents.setdefault(number, []).append(token)
    return warehouse, documents


def places(warehouse, query, arguments=""):
    sql = f"select document_id, position, last_position from search_places({literal(query)}{arguments})"
    return sorted(warehouse.query(sql).rows())


@pytest.mark.parametrize("query", ['אע"פ * דין', "* בית", "שטר ~3 *ים ~2 אמר", 'ב"ד|שטר *'])
def test_a_look_near_the_rarest_word_alone_misses_nothing(corpus, query):
    call = f"from store.query_hits({literal(query)}, 'word', true, false, null, 'all', dense := {{}}) order by all"
    assert corpus[0].query(call.format(0)).rows() == corpus[0].query(call.format(10**9)).rows() != []


def scan(tokens, slots, level, prefixes):
    """The first and last token of each match of a phrase, whose slots are lists of patterns."""

    def fits(text, slot):
        bases = [text.removeprefix(each) for each in (CLITICS if prefixes else [""])]
        return any(fnmatchcase(medial(base), medial(each)) for base, each in product(bases, slot))

    def ends(at, part, rest):
        """Where the rest of the phrase can end, from a word of a token."""
        if at == len(tokens):
            return
        _, form, words, editorial = tokens[at]
        steps = [(at + 1, 0)] if not part and fits(form, rest[0]) else []
        if level == "word" and fits(words[part], rest[0]):
            steps.append((at, part + 1) if part + 1 < len(words) else (at + 1, 0))
        for step in steps:
            yield from ends(*step, rest[1:]) if rest[1:] else [at + 1]
        if editorial and not part and len(rest) < len(slots):
            yield from ends(at + 1, 0, rest)

    for at, (_, _, words, _) in enumerate(tokens):
        parts = range(len(words) if level == "word" else 1)
        if found := [end for part in parts for end in ends(at, part, slots)]:
            yield at + 1, min(found)


@settings(max_examples=20)
@given(
    st.lists(st.lists(st.sampled_from(SOUGHT), min_size=1, max_size=3), min_size=1, max_size=3),
    st.sampled_from(["word", "form"]),
    st.booleans(),
)
def test_phrases_stars_alternatives_and_prefixes_agree_with_a_scan(corpus, slots, level, prefixes):
    warehouse, documents = corpus
    expected = [
        (number, *span)
        for number, tokens in documents.items()
        for span in scan(tokens, slots, level, prefixes)
    ]
    query = " ".join(map("|".join, slots))
    assert places(warehouse, query, f", '{level}', prefixes := {prefixes}") == expected


@settings(max_examples=10)
@given(
    st.lists(st.sampled_from(["בית", "דין|שטר", "מל*", "אמר *"]), min_size=2, max_size=2), st.integers(1, 12)
)
def test_nearness_agrees_with_a_scan(corpus, terms, gap):
    warehouse, documents = corpus
    expected = set()
    for number, tokens in documents.items():
        spans = [
            list(scan(tokens, [each.split("|") for each in term.split()], "form", False)) for term in terms
        ]
        for (first, last), (start, end) in map(sorted, product(*spans)):
            if 0 < start - last <= gap:
                expected.add((number, first, end))
    assert expected or gap < 3
    assert places(warehouse, f" ~{gap} ".join(terms), ", 'form'") == sorted(expected)


TYPINGS = [
    lambda text: text,
    lambda text: text.replace("״", "''").replace("׳", "'"),
    lambda text: text.replace("״", "”").replace("׳", "’"),
    lambda text: text.replace("״", "“"),
    lambda text: f'"{text}",',
    lambda text: f"“{text}”",
    lambda text: f"\u200f{text.replace(' ', '  ')}\u200e ",
    lambda text: text.replace(" ", ",\n"),
    medial,
]


@settings(max_examples=30)
@given(
    st.integers(0, 3),
    st.integers(0, 290),
    st.integers(1, 6),
    st.sampled_from(TYPINGS),
    st.sampled_from(["word", "form"]),
)
@example(1, 170, 6, medial, "word")  # ends in א-להים
def test_every_span_is_found_when_it_is_pasted(corpus, document, start, length, typing, level):
    warehouse, documents = corpus
    number = sorted(documents)[document]
    span = (
        f"[struct_pack(document_id := {number}, position := {start + 1}, last_position := {start + length})]"
    )
    pasted = warehouse.query(f"select hit from printed_lines({span})").item()
    assert forms(pasted) == [form for _, form, _, _ in documents[number][start : start + length]]
    assert (number, start + 1) in [place[:2] for place in places(warehouse, typing(pasted), f", '{level}'")]


@settings(max_examples=20)
@given(st.text("אבהולםשיכג \"'״׳()[]<>/-־,.\u0307\u05b8\u05c4\u200f\ufb2a", min_size=1, max_size=25))
def test_a_query_has_the_tokens_that_it_would_have_as_a_text(corpus, text):
    query = f"select typed from store.query_words({literal(f'{text} סוף')}, 'form') order by item"
    assert corpus[0].query(query)["typed"].to_list() == forms(f"{text} סוף")


TEXT = (
    """וְהַכֹּהֵן אמר: "בֵּית־דִּין, בעינן." ולבית דין (דף ג) כתבו אע״פ שכותבין; כהן אפלו בב״ד של רמב"ם. זקש"ט טוב"""
)


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    folder = tmp_path_factory.mktemp("known")
    lines = [
        {"work": "Book", "author": "Rashba", "text": TEXT},
        {"work": "Other", "author": "Ran", "text": "כיהן בית דין"},
    ]
    return ingest_rows(Warehouse(folder / "warehouse"), folder / "texts", lines)


@pytest.mark.parametrize(
    ("query", "options", "hits", "note"),
    [
        ("בית דין", {}, ["בֵּית־דִּין"], None),
        ("בית דין", {"prefixes": True}, ["בֵּית־דִּין", "ולבית דין", "בב״ד"], None),
        ('בי"ד|ב"ד', {}, ["בֵּית־דִּין"], None),
        ("דין כתבו", {}, ["דין (דף ג) כתבו"], None),
        ('ואעפ"י|אעפ"י', {}, ["אע״פ"], None),
        ("אפילו", {}, ["אפלו"], None),
        ("אפילו", {"level": "form"}, ["אפלו"], "אפלו"),
        ("כוהן", {"level": "form"}, ["כהן"], "כהן"),
        ("כוהן", {}, ["כהן"], "כהן"),
        ("כהנ", {}, ["כהן"], "כהן"),
        ("כיהן", {}, ["כהן"], "כהן"),
        ("רמבם", {}, ['רמב"ם'], 'רמב"ם'),
        ("כ.ת.ב", {"level": "root"}, ["כתבו", "שכותבין"], None),
        ("כ ת ב", {"level": "stem"}, ["כתבו", "שכותבין"], None),
        ("בעי", {"level": "stem"}, ["בעינן"], None),
        ("נן", {"level": "affix"}, ["בעינן"], None),
        ("ול", {"level": "affix"}, ["ולבית"], None),
        ("פלו_", {"level": "letters"}, ["אפלו"], None),
        ("_אף", {"level": "letters"}, ["אפלו"], "אפלו"),
        ("עפ", {"level": "letters"}, ["אע״פ"], 'אע"פ'),
        ("טוב ~2 של", {}, [], None),
        ("טוב ~3 של ~1 דין", {}, ['בב״ד של רמב"ם. זקש"ט טוב'], None),
    ],
)
def test_a_query_finds_its_words(known, query, options, hits, note):
    found = known.search(query, in_work="Book", **options)
    assert found.lines()["hit"].to_list() == hits
    assert found.note == (note and f"{query} is nowhere as typed. Searched instead: {note}.")


def test_a_line_is_the_text_as_printed(known):
    assert rows(known, "select before, hit, after from search('בית דין', in_work := 'Book', width := 1)") == [
        ('אמר: "', "בֵּית־דִּין", ', בעינן."')
    ]
    assert rows(known, "select before, hit, after from concordance('בעינן', width := 1)") == [
        ("דין", "בעינן", "ולבית")
    ]


def test_no_hit_is_told_from_no_hit_as_typed(known):
    assert known.search("זכוכית").summary() == "It does not occur in the 2 works searched."
    near = known.search("כותבין")
    assert (len(near), len(near.wider), "does not occur" in near.summary()) == (0, 1, False)


def test_counts_by_any_label_within_a_filter(known):
    assert known.search("כהן").counts("author").select("author", "hits").rows() == [("Rashba", 1), ("Ran", 0)]
    assert known.search("בית דין", where="author = 'Ran'").lines()["work"].to_list() == ["Other"]
    assert (
        rows(known, "from search('דין', among := (select list(document_id) from documents where false))")
        == []
    )


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda w: w.search("no Hebrew"), "no Hebrew word"),
        (lambda w: w.search("א ~ ב"), "a number after ~"),
        (lambda w: w.search("א ~0 ב"), "from 1 to 100"),
        (lambda w: w.search("א " * 101), "at most 100"),
        (lambda w: w.search("א", level="leters"), "Did you mean 'letters'"),
        (lambda w: w.search("א", in_work="Bok"), "Did you mean 'Book'"),
        (lambda w: w.search("א", where="author in ('Ran', 'Rasba')"), "Did you mean 'Rashba'"),
        (lambda w: w.search("א", where="author <> 'rashba'"), "Did you mean 'Rashba'"),
        (lambda w: w.search("א").counts("autor"), "Did you mean 'author'"),
        (lambda w: w.compare(where="work = 'Bok'"), "Did you mean 'Book'"),
        (lambda w: w.trend("א", by="autor"), "Did you mean 'author'"),
        (lambda w: w.sql("from search('זכוכית', in_work := 'Bok')"), "Did you mean 'Book'"),
        (lambda w: w.sql("from search('א', level := 'roots')"), "word, form, stem"),
        (lambda w: w.sql("from documents_of('Bok@1..')"), "Did you mean 'Book'"),
        (lambda w: w.sql("from collocations('זכוכית', in_work := 'Bok')"), "Did you mean 'Book'"),
        (lambda w: w.sql("from shared_passages('Book', 'Othr')"), "Did you mean 'Other'"),
        (lambda w: w.sql("from keyness('author', 'Rasba')"), "Did you mean 'Rashba'"),
        (lambda w: w.sql("from keyness('author', 'Ran', 'Maimonides')"), "Choose from: Ran, Rashba"),
        (lambda w: w.sql("from keyness('work', 'Bok')"), "Did you mean 'Book'"),
        (lambda w: w.sql("from keyness('work', 'Book', 'Book')"), "overlap"),
        (lambda w: w.sql("from keyness('autor', 'Ran')"), "author"),
        (lambda w: w.sql("from frequencies('stem')"), "stems"),
    ],
)
def test_a_wrong_name_or_query_is_an_error_and_never_zero_rows(known, ask, message):
    with pytest.raises(ChatDbError, match=re.escape(message)):
        ask(known)
