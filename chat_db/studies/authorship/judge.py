"""Judges works by their names. Every study that speaks of an author asks here."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from chat_db.learners.verifier.calibration import Calibration, verdict
from chat_db.learners.verifier.weighing import Verifier, Weighed
from chat_db.studies.authorship import impostors, models
from chat_db.studies.authorship.texts import read
from chat_db.studies.core.corpus import Corpus, lengths

MIN_WORDS = 800
MIN_OWN_WORDS = 600
MAX_POOLED = 100
NOT_JUDGED = "not judged: "


@dataclass(frozen=True)
class Verdict:
    works: list[str]  # those that stood for the candidate
    lengths: tuple[int, int]
    shared: float
    weighed: Weighed | None
    refusal: str | None = None

    @property
    def probability(self) -> float:
        return self.weighed.probability if self.weighed else 0.5

    @property
    def answer(self) -> str:
        return verdict(self.probability)


def longest(works: list[str], texts: pl.DataFrame) -> list[str]:
    """As many of an author's works as are read."""
    sizes = lengths(texts)
    return sorted(sorted(works, key=lambda work: -sizes[work])[:MAX_POOLED])


class Judge:
    """Reads the works to be judged, and those of the others that may serve as impostors, from their spans."""

    def __init__(
        self,
        corpus: Corpus,
        texts: pl.DataFrame,
        judged: list[str],
        calibration: Calibration,
        matrix: str = "main",
        passages: pl.DataFrame | None = None,
    ) -> None:
        known = models.background()
        wanted = texts.filter(pl.col("work").is_in(judged + impostors.choose(corpus, texts, judged, known)))
        self.read = read(corpus, wanted, models.quotations(), matrix, passages)
        self.verifier = Verifier(known.over(self.read.features), calibration)

    def is_copy(self, first: str, second: str) -> bool:
        return bool(self.read.copies[self.read.works.index(first), self.read.works.index(second)])

    def __call__(self, questioned: str, candidates: list[str]) -> Verdict:
        """Whether a work is by the author of the others. Copies of it or of each other are left out of those."""
        every = self.read.texts
        first, *named = own = [self.read.works.index(work) for work in [questioned, *candidates]]
        used = [each for at, each in enumerate(own) if at and not self.read.copies[each, own[:at]].any()]
        sizes = every[first].length, sum(every[each].length for each in used or named)
        shared = float(self.read.shared[first, used or named].max())
        if not used:
            cause = "they are largely one text, which says nothing of who wrote it"
            return Verdict(candidates, sizes, shared, None, NOT_JUDGED + cause)
        if min(sizes) < MIN_OWN_WORDS:
            cause = f"under {MIN_OWN_WORDS} words are left when quotations and shared text are taken out"
            return Verdict(candidates, sizes, shared, None, NOT_JUDGED + cause)
        uninvolved = np.flatnonzero(~self.read.copies[own].any(axis=0))
        others = [every[each] for each in uninvolved if every[each].length >= MIN_OWN_WORDS]
        weighed = self.verifier.weigh(
            every[first], [every[each] for each in used if every[each].length], others
        )
        kindred = [each.text for each in weighed.pair.works]
        works = [self.read.works[each] for each in used if every[each] in kindred or not kindred]
        return Verdict(works, weighed.pair.evidence.lengths, shared, weighed)
