"""A small generated corpus, whose authors differ in how often they use common words."""

import csv
import os
import random
import subprocess
import sys

from chat_db.hebrew.tokeniser import forms

COMMON = forms(
    "לא על את אם כל הוא אבל אלא כן גם רק עוד אין יש זה אשר כי או עד אחר היה לפי כמו משום לכן הרי שם כאן "
    "ולא ואם וכל והוא וכן ואין ויש וזה דלא דהא הכי נמי ליה אמר כתב דבר"
)
WORKS = {"alef": "Avraham", "bet": "Avraham", "gimel": "Gershom", "dalet": "David"}
QUICK = {"sample_size": 50, "words": 20, "drop": 2, "rounds": 3, "repeats": 1}


def text(author, seed, words=1500):
    habits = random.Random(author)
    weights = [habits.random() ** 3 + 0.02 for _ in COMMON]
    return " ".join(random.Random(seed).choices(COMMON, weights, k=words))


def add_work(folder, work, author, content=None):
    """Drops a file into the folder and labels it, as a scholar would."""
    name = f"{len(list(folder.glob('*.txt'))) if not work.isalpha() else work}.txt"
    (folder / name).write_text(content or text(author, work), encoding="utf-8")
    labels = folder / "metadata.csv"
    rows = [[name, work, author]] if labels.exists() else [["file", "work", "author"], [name, work, author]]
    with labels.open("a", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def command(warehouse, *arguments, python=()):
    return [sys.executable, *python, "-m", "chat_db", "-w", str(warehouse.folder), *map(str, arguments)]


def run(warehouse, *arguments, python=()):
    """Runs the real command as cron would: without a terminal or a locale."""
    return subprocess.run(
        command(warehouse, *arguments, python=python),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"LC_ALL": "C"},
    )


def identity(warehouse):
    file = warehouse.database.path.stat()
    return file.st_ino, file.st_mtime_ns, file.st_size


def states(warehouse):
    return dict(warehouse.status().studies.select("study", "state").iter_rows())


def runs(warehouse):
    return dict(warehouse.sql("select study, count(*) from runs group by study").iter_rows())
