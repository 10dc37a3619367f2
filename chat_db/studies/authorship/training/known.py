"""Works of known authors, as counts."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from chat_db import digests
from chat_db.known_answers import is_questioned
from chat_db.studies.authorship.seams.contrast import Window, peaks
from chat_db.studies.authorship.seams.placing import in_samples
from chat_db.studies.authorship.style.counts import FAMILIES, Selection, Text
from chat_db.studies.authorship.style.reference import Author, Reference

FEATURES = 4000  # of each family
COLLECTIVE_GENRES = {"bible", "liturgy", "midrash", "talmud", "targum", "zohar"}
_UNREAD = Text(sparse.csr_array((0, 0)), np.zeros(0))


@dataclass(frozen=True, eq=False)
class Known:
    """A work.

    Attributes:
        labels: Its work and author, and whatever else is known of it.
        excerpts: Its samples, as `verify` reads it.
        pieces: Its running text, as `seams` reads it. A calibration does without.
    """

    labels: dict
    excerpts: Text
    pieces: Text = _UNREAD

    @property
    def author(self) -> str:
        return str(self.labels["author"])

    @property
    def is_collective(self) -> bool:
        return self.labels["genre"] in COLLECTIVE_GENRES

    @cached_property
    def spread(self) -> np.ndarray:
        """How far each feature is spread over its samples."""
        return np.sqrt(self.excerpts.usage.levels)

    @cached_property
    def running(self) -> Text:
        return in_samples(self.pieces)

    @cached_property
    def peaks(self) -> list[Window]:
        return peaks(self.running)


@dataclass(frozen=True)
class KnownWorks:
    works: list[Known]
    features: pl.DataFrame  # the columns of all their texts

    def __str__(self) -> str:
        return f"{len(self.works)} works by {len({work.author for work in self.works})} authors"

    def checksums(self) -> dict[str, str]:
        """Of the works of each corpus, by their labels and by how often each feature occurs in them."""
        described = defaultdict(list)
        for work in self.works:
            counts = (work.excerpts.lengths @ work.excerpts.frequencies).round().astype(int)
            described[work.labels["corpus"] or "texts"].append(
                (work.labels, digests.of_text(str(counts.tolist())))
            )
        return {corpus: digests.of_text(repr(works)) for corpus, works in sorted(described.items())}

    def by_individuals(self) -> list[Known]:
        return [work for work in self.works if not work.is_collective]

    def without(self, authors: Collection[str]) -> "KnownWorks":
        """Those to learn from, when these authors are to be unseen. A questioned work is never among them."""
        works = [
            work
            for work in self.works
            if work.author not in authors and not is_questioned(work.labels["work"])
        ]
        return replace(self, works=works)

    def reference(self) -> Reference:
        spread = sum(work.spread for work in self.works)
        used = self.features.with_columns(spread=spread).filter(pl.col("spread") > 0)
        ranked = used.sort(-pl.col("spread"), "feature").drop("spread")
        features = pl.concat(ranked.filter(family=family).head(FEATURES) for family in FAMILIES)
        select = Selection(self.features, features)
        authors = [
            Author(work.author, work.is_collective, work.labels["died"], work.labels["community"])
            for work in self.works
        ]
        return Reference.of(features, [select(work.excerpts).usage for work in self.works], authors)
