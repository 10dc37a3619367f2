"""The stored counts against a recount."""

from collections import Counter
from itertools import pairwise

import duckdb
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from chat_db import Warehouse
from chat_db.store import counts
from tests.support import ingest_rows, rows, sefaria, write

PIECES = [
    "לא",
    "אמר",
    "אמר",
    "ואמר",
    'אע"פ',
    "אף",
    "על",
    "פי",
    'מ"ט',
    'זקש"ט',
    "זקן",
    "שולחן",
    "שלחן",
    "(דף ב')",
    "אין",
]
CORRECTIONS = [
    ("abbreviations", 'abbreviation,expansion\nזקש"ט,זקן שטר'),
    ("abbreviations", 'abbreviation,expansion\nזקש"ט,זקן\nמ"ט,מה טעם'),
    ("abbreviations", 'abbreviation,expansion,work\nמ"ט,מעשים טובים,base'),
    ("abbreviations", "abbreviation,expansion"),
    ("spellings", "spelling,word\nזקן,אמר"),
    ("spellings", "spelling,word"),
    ("content_words", "word,content\nלא,yes"),
    ("content_words", "word,content"),
    ("stems", "form,stem\nשולחן,שלח"),
]
STORED = {
    "word_frequencies": "'words'",
    "function_word_frequencies": "'function-words'",
    "ngram_frequencies(2)": "'word-ngrams'",
}

sections = st.lists(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map(" ".join), min_size=1, max_size=3
)
steps = st.one_of(
    st.tuples(st.just("save"), st.sampled_from(["one", "two"]), sections),
    st.tuples(st.just("remove"), st.sampled_from(["one", "two", "one@1"]), st.none()),
    st.sampled_from([("correct", *each) for each in CORRECTIONS]),
)


def assert_counted(warehouse):
    for view, family in STORED.items():
        stored, recounted = (
            warehouse.query(f"from {each} order by all") for each in (view, f"store.recount({family})")
        )
        assert stored.equals(recounted) and stored.schema == recounted.schema, view


@settings(max_examples=3)
@given(st.lists(steps, min_size=4, max_size=7))
@example(
    [("save", "one", PIECES[7:10]), *(("correct", *each) for each in CORRECTIONS), ("remove", "one@1", None)]
)
def test_stored_counts_equal_a_recount_after_any_changes(tmp_path_factory, steps):
    folder = tmp_path_factory.mktemp("counts")
    texts, grown, fresh = folder / "texts", Warehouse(folder / "grown"), Warehouse(folder / "fresh")
    write(texts, {"base.txt": " ".join(PIECES * 2)})
    grown.ingest(texts)
    for action, name, content in steps:
        if action == "save":
            write(texts, {f"{name}.json": sefaria(name, content)})
            grown.ingest(texts / f"{name}.json")
        elif action == "correct":
            for each in (grown, fresh):
                write(each.folder, {f"{name}.csv": content})
            grown.catch_up()
        elif grown.query("from documents where ? in (work, work || '@' || passage)", name).height:
            grown.remove(name)
        assert_counted(grown)
    fresh.ingest(texts / "base.txt")
    for relation in ("tokens", "words", "store.analyses"):  # a correction redoes only what it can change
        query = f"from {relation} semi join documents_of('base') using (document_id) order by all"
        assert rows(grown, query) == rows(fresh, query)


@pytest.mark.parametrize("batch", [7, 10**6])
def test_no_pair_crosses_a_document_and_every_batch_is_counted(warehouse, texts, monkeypatch, batch):
    monkeypatch.setattr(counts, "BATCH_TOKENS", batch)
    written = ["אמר אמר אמר", "אמר", "(דף ב')", "אמר (דף ב') לא אמר לא", 'אע"פ', "לא " * 20, "(דף ג')"]
    meant = ["אמר אמר אמר", "אמר", "", "אמר לא אמר לא", "אף על פי", "לא " * 20, ""]
    ingest_rows(warehouse, texts, [{"passage": number, "text": text} for number, text in enumerate(written)])
    found = rows(
        warehouse,
        "select passage::int, feature, count from ngram_frequencies(2) join documents using (document_id)",
    )
    expected = Counter(
        (number, " ".join(pair)) for number, text in enumerate(meant) for pair in pairwise(text.split())
    )
    assert {row[:2]: row[2] for row in found} == expected
    assert_counted(warehouse)


def test_a_warehouse_without_counts_is_counted_when_it_is_opened(small):
    expected = rows(small, "from word_frequencies order by all")
    with duckdb.connect(small.database.path) as connection:
        connection.execute("""
            drop table store.word_counts; drop table store.counted; drop table store.distinct_words;
            update store.settings set value = 'earlier' where name = 'schema'
        """)
    assert expected and small.query("from word_frequencies order by all").rows() == expected
