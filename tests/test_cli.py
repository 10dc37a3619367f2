import csv
import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from chat_db.cli.commands import app
from tests.support import chat_db, command, prose, write

ROOT = Path(__file__).parents[1]


def commands(group=None, path=()):
    for name, each in (group or typer.main.get_command(app)).commands.items():
        yield " ".join((*path, name)), each
        if hasattr(each, "commands"):
            yield from commands(each, (*path, name))


def test_every_command_has_an_example_and_is_in_the_docs():
    docs = "".join(page.read_text("utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    for name, each in commands():
        assert "Example: chat-db" in each.help, name
        assert f"chat-db {name}" in docs, name


def test_links_between_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)


def test_ingest_tells_what_it_read_and_what_it_could_not(warehouse, texts):
    write(texts, {"ספר [bold].txt": prose(1), "scan.pdf": "%PDF-1.4"})
    done = chat_db(warehouse, "ingest", texts, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 1
    assert "ספר [bold]" in done.stdout
    assert "1 work, 1 document, 300 words" in done.stdout
    assert re.search(r"scan\.pdf: .*PDF", done.stderr)


def test_sql_prints_each_format(small):
    query = "select 'שלום, \"רב\"' as a, sum(length) as n, [1, 2] as list, null as a, interval 1 day as span"
    query += " from documents"
    assert json.loads(chat_db(small, "sql", query, "--format", "json").stdout) == [
        {"a": 'שלום, "רב"', "n": 600, "list": [1, 2], "a_": None, "span": "1 day"}
    ]
    lines = list(csv.reader(io.StringIO(chat_db(small, "sql", "-", "--format", "CSV", input=query).stdout)))
    assert lines[1] == ['שלום, "רב"', "600", "[1, 2]", "", "1 day"]
    assert re.search(r"first\s+300", chat_db(small, "sql", "select work, words from works").stdout)


def test_an_sql_error_is_duckdbs_message_alone(small):
    done = chat_db(small, "sql", "select * from documnets")
    assert (done.returncode, done.stdout) == (1, "")
    assert 'Did you mean "documents"' in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("arguments", [["--help"], ["sql", "from word_frequencies limit 1"]])
def test_help_and_sql_load_no_learning_or_chart_library(small, arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *command(small, *arguments)[1:]],
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = set(re.findall(r"\| +(\w+)", done.stderr))
    assert "typer" in loaded
    assert not loaded & {"sklearn", "scipy", "matplotlib"}


def test_search_prints_a_row_to_a_hit_and_says_the_rest_apart(warehouse, texts):
    write(texts, {"a.txt": "אמר הַכֹּהֵן, לבית דין: כותבים"})
    warehouse.ingest(texts)
    done = chat_db(warehouse, "search", "בית", "דין", "--prefixes", "--format", "csv")
    assert done.stdout.splitlines() == [
        "work,witness,passage,before,hit,after",
        'a,,,"אמר הַכֹּהֵן,",לבית דין,: כותבים',
    ]
    assert done.stderr == "1 hit in 1 of 1 work.\n"
    assert "--prefixes --any-spelling finds 1." in chat_db(warehouse, "search", "בית דין").stdout
    assert "Searched instead: הכהן" in chat_db(warehouse, "search", "הכיהן", "--by", "work").stdout
    assert "1 hit" in chat_db(warehouse, "search", "-ים", "--level", "affix").stdout
    assert "no option --prefix" in chat_db(warehouse, "search", "דין", "--prefix").stderr
    assert "Warning: There is no work 'b'" in chat_db(warehouse, "sql", "from works where work = 'b'").stderr
