"""Abbreviations read from their neighbours, and a scholar's overrules, in real warehouses."""

import pytest

from chat_db import Warehouse
from chat_db.errors import ChatDbError
from tests.support import Release, ingest_rows, prose, rows, write

ARGUMENT = 'אמר רבא הלכה כרבי יהודה מ"ט דרבי יהודה דכתיב'
CITATION = 'ועיין בשלחן ערוך סימן מ"ט סעיף ג'
UNSURE = 'ר"י'
HEADER = "abbreviation,expansion,work,witness,passage,occurrence,position\n"


def words(warehouse, form):
    """Those of each token that ends in the form, in reading order."""
    query = f"""
        select word from tokens join documents using (document_id)
        where ends_with(form, $${form}$$) order by work, witness, ordinal, position
    """
    return [word for (word,) in rows(warehouse, query)]


def overrule(warehouse, *lines):
    write(warehouse.folder, {"abbreviations.csv": HEADER + "\n".join(lines)})
    return warehouse.ingest()


def work(*texts, name="A", **labels):
    return [
        {"work": name, "passage": f"1.{number}", "text": text} | labels
        for number, text in enumerate(texts, 1)
    ]


@pytest.fixture
def sages(warehouse, texts):
    """Five tokens that the model leaves alone: three in A, and one in each witness of B."""
    lines = work(f"{UNSURE} ד{UNSURE}", UNSURE)
    lines += work(UNSURE, name="B", witness="x") + work(UNSURE, name="B", witness="y")
    return ingest_rows(warehouse, texts, lines)


def test_neighbours_tell_a_question_from_a_number(warehouse, texts):
    ingest_rows(warehouse, texts, work(ARGUMENT, CITATION, ARGUMENT.replace('מ"ט', 'ומ"ט')))
    assert words(warehouse, 'מ"ט') == ["מאי טעמא", 'מ"ט', "ומאי טעמא"]
    assert rows(warehouse, """select count from form_frequencies where feature = 'מ"ט'""") == [(1,), (1,)]
    assert rows(warehouse, "select distinct stem from tokens where form like '%\"%'") == [(None,)]


def test_context_overrules_a_usual_reading(warehouse, texts):
    ingest_rows(
        warehouse, texts, work("אמר ר' יוחנן משום", 'כתב הרב ז"ל בספרו', 'וכבר אמרו רבותינו ז"ל במדרש')
    )
    assert words(warehouse, "ר'") == ["רבי"]
    assert words(warehouse, 'ז"ל') == ["זכרונו לברכה", "זכרונם לברכה"]


def test_only_an_undecided_token_keeps_its_possible_readings(warehouse, texts):
    ingest_rows(warehouse, texts, work(f"ד{UNSURE}", ARGUMENT, CITATION))
    possible = """
        select string_agg(word, ' ' order by part) from store.tokens join store.readings using (form_id)
        group by document_id, position, reading
    """
    found = {each for (each,) in rows(warehouse, possible)}
    assert {"דרבי יהודה", "דרבי יוחנן"} <= found and "מאי טעמא" not in found
    write(warehouse.folder, {"spellings.csv": "spelling,word\nיוחנן,יהוחנן\n"})
    assert rows(warehouse, possible).count(("דרבי יהוחנן",)) == 1
    overrule(warehouse, f"{UNSURE},רבי ינאי")
    assert rows(warehouse, possible) == []


def test_etcetera_is_a_function_word_of_its_own(warehouse, texts):
    ingest_rows(warehouse, texts, work("כו' וכו' כולי"))
    found = rows(warehouse, "select word, kind from words order by position")
    assert found == [("כו'", "function"), ("וכו'", "function"), ("כולי", "function")]


def test_a_reading_depends_on_its_own_document_alone(tmp_path):
    pieces = ["ועיין בשלחן ערוך סימן", 'מ"ט', "דרבי יהודה דכתיב", ARGUMENT, 'ע"כ', CITATION]
    together = ingest_rows(Warehouse(tmp_path / "one"), tmp_path / "all", work(*pieces))
    apart = Warehouse(tmp_path / "other")
    for number, text in reversed(list(enumerate(pieces, 1))):
        ingest_rows(apart, tmp_path / str(number), [{"work": "A", "passage": f"1.{number}", "text": text}])
    query = """
        select passage, position, word, read_as from store.tokens
        join store.forms using (form_id) join documents using (document_id) order by all
    """
    assert rows(together, query) == rows(apart, query)


def test_a_global_row_beats_the_model_until_it_is_deleted(warehouse, texts):
    ingest_rows(warehouse, texts, work(ARGUMENT, CITATION))
    write(warehouse.folder, {"abbreviations.csv": 'abbreviation,expansion\nמ"ט,מזל טוב\n'})
    assert words(warehouse, 'מ"ט') == ["מזל טוב", "מזל טוב"]
    overrule(warehouse, 'מ"ט,')
    assert words(warehouse, 'מ"ט') == ['מ"ט', 'מ"ט']
    overrule(warehouse)
    assert words(warehouse, 'מ"ט') == ["מאי טעמא", 'מ"ט']


def test_stored_texts_follow_a_new_model(warehouse, texts, tmp_path):
    ingest_rows(warehouse, texts, work(ARGUMENT))
    release = Release(tmp_path)
    release.edit("chat_db/hebrew/context/model.py", "CERTAINTY = ", "CERTAINTY = 100 + ")
    answer = release.run(warehouse, "sql", "select word from tokens where position = 6")
    assert 'מ"ט' in answer and "טעמא" not in answer


def test_the_narrowest_row_wins(sages):
    report = overrule(
        sages,
        f"{UNSURE},רבי ינאי,A,,1.1,2",
        f"{UNSURE},רבי יוסי,A,,1.2",
        f"{UNSURE},רבי יהודה,A",
        f"{UNSURE},,B,y",
        f"{UNSURE},רבי יצחק",
    )
    assert not report.notes
    assert words(sages, UNSURE) == ["רבי יהודה", "דרבי ינאי", "רבי יוסי", "רבי יצחק", UNSURE]
    overrule(sages)
    assert words(sages, UNSURE) == [UNSURE, f"ד{UNSURE}", UNSURE, UNSURE, UNSURE]


@pytest.mark.parametrize(
    ("place", "changed"),
    [
        ("A,,,3", [2]),
        ("A,,1.1,,2", [1]),
        ("A,,1", [0, 1, 2]),
        ("A@1.2..", [2]),
        ("B", [3, 4]),
        ("B,x,,1", [3]),
    ],
)
def test_ways_to_name_a_place(sages, place, changed):
    overrule(sages, f"{UNSURE},רבי ינאי,{place}")
    assert [number for number, word in enumerate(words(sages, UNSURE)) if "ינאי" in word] == changed


def test_a_row_without_a_token_is_named_and_stops_nothing(sages):
    messages = {
        "a": "There is no work 'a'. Did you mean 'A'?",
        "B,z": "'B' has no witness 'z'. Choose from: x, y.",
        "A,,1.22": "'A' has no passage '1.22'. Did you mean '1.2'",
        "A@7..8": "There is no part",
        "A,,,4": f"'A' has {UNSURE} only 3 times.",
        "A,,1.1,,5": "The nearest is at 2",
        "A,,,,1": "Several documents",
        "B,,,1": "Give one as `witness`: x, y.",
    }
    lines = [f"{UNSURE},רבי ינאי,{place}" for place in messages] + [
        'ת"ל,תלמוד לומר,A',
        f"{UNSURE},רבי יוסי,B",
    ]
    for report in (overrule(sages, *lines), sages.ingest()):
        expected = [*messages.values(), "ת\"ל does not occur in 'A'."]
        for line, (note, message) in enumerate(zip(report.notes, expected, strict=True), 2):
            assert f"line {line} is not applied" in note and message in note
    assert words(sages, UNSURE) == [UNSURE, f"ד{UNSURE}", UNSURE, "רבי יוסי", "רבי יוסי"]


def test_a_row_follows_the_labels_and_the_text(warehouse, texts):
    write(texts, {"a.txt": f"{UNSURE}", "metadata.csv": "file,work\na.txt,First\n"})
    write(warehouse.folder, {"abbreviations.csv": f"{HEADER}{UNSURE},רבי ינאי,Second"})
    assert "There is no work 'Second'" in warehouse.ingest(texts).notes[0]
    steps = [
        ({"metadata.csv": "file,work\na.txt,Second\n"}, ["רבי ינאי"]),
        ({"a.txt": f"{UNSURE} ו{UNSURE}"}, ["רבי ינאי", "ורבי ינאי"]),
        ({"metadata.csv": "file,work\na.txt,The third\n"}, [UNSURE, f"ו{UNSURE}"]),
    ]
    for files, expected in steps:
        write(texts, files)
        warehouse.ingest(texts)
        assert words(warehouse, UNSURE) == expected


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([f"{UNSURE},רבי ינאי,,,1.1"], "line 2: it names a place but no `work`"),
        ([f"{UNSURE},רבי ינאי,A,,,first"], "line 2: the occurrence 'first' is not a whole number"),
        ([f"{UNSURE},רבי ינאי,A", f"{UNSURE},רבי יוסי,A"], "line 3: .*line 2 says something else"),
    ],
)
def test_a_malformed_row_is_named(sages, lines, message):
    with pytest.raises(ChatDbError, match=message):
        overrule(sages, *lines)


def test_only_the_studies_of_an_overruled_work_go_stale(warehouse, texts):
    lines = [
        line
        for seed, name in enumerate("ABCD")
        for line in work(f"{UNSURE} {UNSURE} {prose(seed, 1500)}", name=name)
    ]
    ingest_rows(warehouse, texts, lines)
    overrule(warehouse, f"{UNSURE},רבי ינאי,A,,,1")
    warehouse.compare(name="with", where="work <> 'D'", features=["words"])
    warehouse.compare(name="without", where="work <> 'A'", features=["words"])
    overrule(warehouse, f"{UNSURE},רבי ינאי,A,,,2")
    assert dict(warehouse.studies().select("study", "state").rows()) == {
        "with": "stale",
        "without": "current",
    }


@pytest.mark.parametrize(
    ("query", "work", "sure", "possible"),
    [
        ("מאי טעמא", None, ["argument", "spelled"], []),
        ("יהודה מאי טעמא דרבי", None, ["argument"], []),
        ('מ"ט', None, ["argument", "citation"], ["spelled"]),
        ("רבי יוחנן", None, ["spelled"], ["unsure"]),
        ("יוחנן ~2 טעמא", None, ["spelled"], []),
        ("מאי טעמא", "citation", [], ["citation"]),
        ("סימן מאי טעמא סעיף", None, [], ["citation"]),
        ("סימן טעמא", None, [], []),
    ],
)
def test_a_search_lists_doubtful_readings_apart(warehouse, texts, query, work, sure, possible):
    lines = {"argument": ARGUMENT, "citation": CITATION, "unsure": UNSURE, "spelled": "רבי יוחנן מאי טעמא"}
    ingest_rows(warehouse, texts, [{"work": name, "text": text} for name, text in lines.items()])
    hits = warehouse.search(query, in_work=work)
    assert (hits.places["work"].to_list(), hits.possible["work"].to_list()) == (sure, possible)
    assert ("does not occur" in hits.summary()) == (not sure and not possible)
