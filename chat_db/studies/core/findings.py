"""What a study has found: sentences, notes and result tables."""

from collections import Counter, defaultdict
from typing import Any

import polars as pl

from chat_db.wording import listing

Tables = dict[str, pl.DataFrame]  # by their names in sql/history, without run_id
NONE = "none of these"
UNDECIDED = "undecided"
NAMED = 4  # texts whose attributions the finding spells out


class Findings:
    def __init__(self) -> None:
        self.sentences: list[str] = []  # together, they can be quoted alone
        self.notes: list[str] = []  # what to know before citing them
        self._parts: dict[str, list[pl.DataFrame]] = defaultdict(list)

    def say(self, sentence: str) -> None:
        self.sentences.append(sentence)

    def note(self, note: str) -> None:
        self.notes.append(note)

    def say_each(self, sentences: list[str], answers: list[str], noun: str) -> None:
        """The sentences on some texts or, of many, how many got each answer."""
        counts = listing([f"'{answer}' for {count:,}" for answer, count in Counter(answers).most_common()])
        self.sentences += (
            sentences
            if len(sentences) <= NAMED
            else [f"Of {len(answers):,} {noun}s, the answer is {counts}."]
        )

    def add(self, table: str, rows: pl.DataFrame | None = None, **columns: Any) -> None:
        """Adds rows to a result table. A column may be one value for all of them."""
        given = {name: pl.lit(each) if isinstance(each, str) else each for name, each in columns.items()}
        self._parts[table].append(pl.DataFrame(columns) if rows is None else rows.with_columns(**given))

    def measure(self, name: str, subject: str | None, *figures: float | None) -> None:
        """Adds a row to `metrics`: a value, and the ends of its interval if it has one."""
        value, low, high, *_ = [None if each is None else float(each) for each in (*figures, None, None)]
        self.add("metrics", metric=name, subject=subject, value=value, low=low, high=high)

    @property
    def tables(self) -> Tables:
        return {name: pl.concat(parts, how="diagonal_relaxed") for name, parts in self._parts.items()}


def metric(tables: Tables, name: str) -> dict[str, float]:
    """One metric, by subject. That of the whole study is under the empty name."""
    rows = tables["metrics"].filter(metric=name).select("subject", "value").iter_rows()
    return {subject or "": value for subject, value in rows}
