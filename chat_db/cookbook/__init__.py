"""Queries that answer scholars' questions. The console offers them, and docs/cookbook.md prints them."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

INTRODUCTION = """\
# Cookbook

Each recipe is a question, how to read its answer, and the query.
It runs as it stands in any warehouse: where it needs a work or an author, it takes the longest, and
says how to name your own. Where there is no answer, `or_advice` says what to change.
Paste one into `chat-db sql -`, or pick it in the console of `chat-db serve`, where
Hebrew is shown in the right order. [export.md](export.md) tells how to save the rows.

This page is written by `python -m chat_db.cookbook` from `chat_db/cookbook/recipes.toml`.
"""


@dataclass(frozen=True)
class Recipe:
    name: str
    question: str
    explanation: str
    query: str


@cache
def recipes() -> list[Recipe]:
    entries = tomllib.loads(Path(__file__).with_name("recipes.toml").read_text(encoding="utf-8"))
    return [
        Recipe(name, **{key: text.strip() for key, text in entry.items()}) for name, entry in entries.items()
    ]


def as_markdown() -> str:
    sections = [
        f"## {each.question}\n\n{each.explanation}\n\n```sql\n{each.query}\n```\n" for each in recipes()
    ]
    return "\n".join([INTRODUCTION, *sections])
