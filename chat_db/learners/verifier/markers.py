"""The features that weigh most in each piece of evidence."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from chat_db.learners.verifier.comparison import LIKENESSES, PHRASE_GAP, SPREADS, SUBJECT, Pair
from chat_db.learners.verifier.counts import FUNCTION_WORDS, PAIRS, SAMPLE_SIZE, TOPICS

SHOWN = 8


@dataclass(frozen=True)
class Marker:
    evidence: str
    family: str
    column: int
    role: str  # it unites the two, or parts them
    rates: tuple[float, ...]  # per thousand words in the first, the second and the known works


def markers(pair: Pair) -> Iterator[Marker]:
    background, columns = pair.background, pair.background.columns

    def strongest(
        evidence: str, family: str, among: np.ndarray, weights: np.ndarray, role: str
    ) -> Iterator[Marker]:
        order = np.argsort(-weights, kind="stable")
        chosen = among[order[(weights[order] > 0) & (among[order] >= 0)][:SHOWN]]
        first, second = (each.text.usage[family].at(chosen).rates for each in (pair.first, pair.second))
        for column, *rates in zip(chosen, first, second, strict=True):
            every = np.array([*rates, background.rate(family, column)])
            yield Marker(evidence, family, int(column), role, tuple(every * 1000 / SAMPLE_SIZE))

    favoured = np.minimum(pair.first.usage.rates, pair.second.usage.rates) > background.rates
    for name, family in LIKENESSES.items():
        shared = (pair.remainders.min(axis=0) * favoured)[background.places[family]]
        yield from strongest(name, family, columns[family], shared, "unites")
    if pair.phrase_gaps:
        yield from strongest(PHRASE_GAP, PAIRS, *pair.phrase_gaps, "parts")
    if len(squares := pair.spreads[1]):
        yield from strongest(
            SPREADS[0], FUNCTION_WORDS, columns[FUNCTION_WORDS][: len(squares)], squares, "parts"
        )
    yield from strongest(
        SUBJECT, TOPICS, columns[TOPICS], np.minimum(pair.first.subject, pair.second.subject), "unites"
    )
