"""What an ingest did."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import polars as pl

from chat_db.readers.model import Problem
from chat_db.readers.names import some
from chat_db.wording import counted


@dataclass
class IngestReport:
    works: pl.DataFrame = field(default_factory=pl.DataFrame)  # work, author, documents, words: those touched
    files: Counter[str] = field(default_factory=Counter)  # new, changed, moved, relabelled, unchanged
    corrections: bool = False  # whether texts already there were analysed anew
    edits: bool = False  # whether they were relabelled by label_edits.csv
    documents: pl.DataFrame = field(default_factory=pl.DataFrame)  # only of a dry run
    notes: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    unmatched: list[str] = field(
        default_factory=list
    )  # those of the notes that are on overrules without a token

    @property
    def changed(self) -> bool:
        return (
            self.corrections
            or self.edits
            or any(count for state, count in self.files.items() if state != "unchanged")
        )

    def add_notes(self, notes: list[tuple[str, str]]) -> None:
        """Each has its file's address. One that many files have is said once."""
        files = defaultdict(list)
        for address, note in notes:
            files[note].append(address)
        self.notes += [f"{some(addresses, 3)}: {note}" for note, addresses in files.items()]

    def summary(self) -> str:
        states = ", ".join(f"{count:,} {state}" for state, count in self.files.items() if count)
        sentences = [f"Files: {states or 'none read'}."] * bool(states or not self.changed)
        if len(self.works):
            documents, words = self.works.select("documents", "words").sum().row(0)
            counts = {"work": self.works["work"].n_unique(), "document": documents, "word": words}
            sentences.append(", ".join(counted(n, noun) for noun, n in counts.items()) + ".")
        if self.corrections:
            sentences.append("The corrections were applied to all texts.")
        if self.edits:
            sentences.append("The edited labels were applied.")
        return " ".join(sentences)


def by_work(labels: pl.DataFrame) -> pl.DataFrame:
    return (
        labels.group_by("work")
        .agg(
            pl.col("author").drop_nulls().unique().sort().str.join(", ").replace("", None),
            documents=pl.len(),
            words=pl.col("length").cast(pl.Int64).sum(),
        )
        .sort("work")
    )
