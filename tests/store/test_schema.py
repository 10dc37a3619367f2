import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from chat_db.store import reference, relations
from tests.support import prose, rows, table, write

SPANS = """(select list(spans) from (
    select document_id as unit, document_id, 2 as first_position, 250 as last_position from documents
) as spans)"""
WORDS = "(select list(words) from store.query_words('לא', 'word') as words)"
MACROS = {
    "sample_plan": "(100)",
    "samples": "(100, whole_works := true)",
    "word_ngrams": "(3)",
    "char_ngrams": "(2)",
    "occurrences": "('affixes')",
    "frequencies": "('stems')",
    "sample_frequencies": "('word-ngrams', 100)",
    "ngram_frequencies": "(2)",
    "char_ngram_frequencies": "(3)",
    "entropy_of": "(['1'])",
    "concordance": "('לא')",
    "search": "('לא|כן ~9 *', prefixes := true)",
    "search_places": "('כ.ת.ב', 'stem', possible := null)",
    "printed_lines": "((select list((document_id, 2, 3)) from documents))",
    "or_advice": "('works', 'none')",
    "store.query_words": "('לא כן', 'word')",
    "store.query_paths": f"({WORDS}, 'word')",
    "store.query_steps": f"({WORDS}, 'word', true)",
    "store.query_hits": "('לא', 'form', false, true, 'one', 'all')",
    "store.query_scope": "('one', 'all', step := 'documents')",
    "store.known_name": "('a', 'work', ['a'])",
    "store.documents_named": "('one')",
    "keyness": "('witness', 'a')",
    "collocations": "('לא')",
    "shared_passages": "('one', 'one@1..', min_words := 2)",
    "documents_of": "('one@..1')",
    "sample_spans": "(100, step := 30)",
    "store.span_characters": "((select list((0, document_id, 30, 40)) from documents))",
    "store.recount": "('stems')",
    "token_characters": "((select list(document_id) from documents))",
    "study_frequencies": "('compare', 'masked-pairs')",
    "parallels_of": "('one')",
    "store.listed_spans": f"({SPANS})",
    "families.word_ngrams": "(3)",
    "families.char_ngrams": "(3)",
}


def test_every_relation_and_column_has_a_comment(small, texts):
    write(texts, {"metadata.csv": table([{"file": "first.txt", "my column": "x"}])})
    small.ingest(texts)
    comments = rows(
        small,
        """
        with everything as (
            select database_name, table_name, comment from duckdb_tables()
            union all select database_name, view_name, comment from duckdb_views()
            union all select database_name, function_name, comment from duckdb_functions()
            union all select database_name, table_name || '.' || column_name, comment from duckdb_columns()
        )
        select table_name, comment from everything where database_name = 'chat'
        """,
    )
    assert "documents.my column" in dict(comments)
    assert [name for name, comment in comments if not comment] == []


def test_lineage_is_found_through_views_and_macros():
    assert relations.inputs("stem_frequencies") == ["frequencies"]
    assert relations.inputs("tokens") == ["store.forms", "store.tokens"]
    order = [each.name for each in relations.build_order()]
    assert (
        order.index("store.words")
        < order.index("words")
        < order.index("occurrences")
        < order.index("keyness")
    )


def test_the_schema_reference_is_current():
    page = Path(__file__).parents[2] / "docs/schema.md"
    assert page.read_text("utf-8") == reference.markdown(), (
        "Run: python -m chat_db.store.reference docs/schema.md"
    )


def test_every_view_and_macro_gives_the_same_in_duckdb_1_4(small, texts):
    client = os.environ.get("CHAT_DB_OLD_DUCKDB")
    if not client:
        (pytest.fail if os.environ.get("CHAT_DB_TEST_ALL") else pytest.skip)("CHAT_DB_OLD_DUCKDB is not set")
    small.sql("create view mine as select * from documents")
    labels = [
        {"file": f"{name}.txt", "work": "one", "passage": 1, "year": 1300} for name in ("first", "second")
    ]
    write(texts, {"metadata.csv": table([labels[0] | {"witness": "a"}, labels[1] | {"witness": "b"}])})
    small.ingest(texts)
    write(texts, {f"{seed}.txt": prose(seed, 600) for seed in range(3, 6)})
    small.ingest(texts)
    write(texts, {"copy.txt": f"{prose(1)} {prose(2)}"})
    small.ingest(texts)
    small.parallels("one")
    small.compare()
    assert MACROS.keys() == {name for name, each in relations.relations().items() if each.kind == "macro"}
    sources = [name + MACROS.get(name, "") for name in [*relations.relations(), "mine"]]
    script = """
import duckdb, json, sys
connection = duckdb.connect(sys.argv[1], read_only=True)
def plain(row): return str([round(each, 8) if isinstance(each, float) else each for each in row])
found = {name: sorted(map(plain, connection.execute(f"from {name}").fetchall())) for name in sys.argv[2:]}
print(json.dumps([duckdb.__version__, found]))
"""

    def read(environment):
        arguments = [sys.executable, "-c", script, small.database.path, *sources]
        return json.loads(
            subprocess.run(arguments, env=environment, stdout=subprocess.PIPE, check=True).stdout
        )

    (version, old), (_, new) = read(os.environ | {"PYTHONPATH": client}), read(os.environ)
    assert version.startswith("1.4.")
    assert old == new
    assert all(new[name + arguments] for name, arguments in MACROS.items())
