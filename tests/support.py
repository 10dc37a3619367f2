"""Texts and processes for the tests."""

import csv
import io
import json
import os
import random
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from chat_db.demo.words import PARTICLES, TOPICS

ROOT = Path(__file__).parents[1]


def prose(seed, words=300):
    return " ".join(random.Random(seed).choices(PARTICLES + TOPICS, k=words))


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def table(rows):
    """Dictionaries as CSV text."""
    text = io.StringIO()
    writer = csv.DictWriter(
        text, list(dict.fromkeys(name for row in rows for name in row)), lineterminator="\n"
    )
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def ingest_rows(warehouse, folder, lines):
    """Ingests them as one table, all.csv. A text may be a list of words."""
    texts = [each["text"] if isinstance(each["text"], str) else " ".join(each["text"]) for each in lines]
    write(
        folder, {"all.csv": table([each | {"text": text} for each, text in zip(lines, texts, strict=True)])}
    )
    assert not warehouse.ingest(folder).problems
    return warehouse


def sefaria(title, responsa, version="First"):
    book = {
        "title": title,
        "language": "he",
        "versionTitle": version,
        "sectionNames": ["Teshuva", "Paragraph"],
    }
    return json.dumps(book | {"text": [[each] if each else [] for each in responsa]}, ensure_ascii=False)


def rows(warehouse, query):
    return warehouse.sql(query).rows()


def works(warehouse):
    return [work for (work,) in rows(warehouse, "select work from works order by work")]


def command(warehouse, *arguments):
    return [sys.executable, "-m", "chat_db", "-w", str(warehouse.folder), *map(str, arguments)]


def chat_db(warehouse, *arguments, **options):
    return subprocess.run(command(warehouse, *arguments), capture_output=True, encoding="utf-8", **options)


class Release:
    """A copy of the source, to be changed and run as another release would be."""

    def __init__(self, folder):
        self.folder = folder / "release"
        for name in ("chat_db", "sql"):
            shutil.copytree(ROOT / name, self.folder / name, ignore=shutil.ignore_patterns("__pycache__"))

    def edit(self, path, old, new):
        text = (self.folder / path).read_text("utf-8")
        assert old in text
        write(self.folder, {path: text.replace(old, new)})

    def python(self, *arguments):
        environment = os.environ | {"PYTHONPATH": str(self.folder), "PYTHONUTF8": "1"}
        done = subprocess.run(
            [sys.executable, *arguments], cwd=self.folder, env=environment, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    def run(self, warehouse, *arguments):
        return self.python(*command(warehouse, *arguments)[1:])


@contextmanager
def other_program(warehouse, read_only, statement="select 1"):
    """A DuckDB client in another process, which holds the file open and is killed at the end."""
    script = (
        "import duckdb, sys\n"
        f"c = duckdb.connect(sys.argv[1], read_only={read_only}); c.execute(sys.argv[2]); print(flush=True)\n"
        "for line in sys.stdin: print(c.execute(line).fetchall(), flush=True)"
    )
    arguments = [sys.executable, "-c", script, str(warehouse.database.path), statement]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "\n"

        def ask(query):
            print(query, file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        ask.pid = process.pid
        try:
            yield ask
        finally:
            process.kill()
