"""The features that weigh most in each piece of evidence."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from chat_db.studies.authorship.style.counts import SAMPLE_SIZE
from chat_db.studies.authorship.style.evidence import PHRASE_GAP, SUBJECT_APART, WORD_PAIRS, WORDS, Pair

SHOWN = 8
UNITES, PARTS = "unites", "parts"


class Marker(NamedTuple):
    """The rates are per thousand words."""

    evidence: str
    feature: str
    role: str
    questioned_rate: float
    candidate_rate: float
    impostor_rate: float  # in the reference


def markers(pair: Pair) -> Iterator[Marker]:
    reference = pair.reference
    rates = np.array([pair.first.usage.rates, pair.second.usage.rates, reference.rates]) * 1000 / SAMPLE_SIZE
    every = np.arange(len(reference.features))

    def strongest(evidence: str, role: str, columns: np.ndarray, weights: np.ndarray) -> Iterator[Marker]:
        for at in np.argsort(-weights, kind="stable")[:SHOWN]:
            if weights[at] > 0:
                column = int(columns[at])
                yield Marker(
                    evidence, reference.features["feature"][column], role, *rates[:, column].tolist()
                )

    lower, higher = rates[:2].min(axis=0), rates[:2].max(axis=0)
    both_favour, only_one_favours = lower > rates[2], (lower < rates[2]) & (higher > rates[2])
    for name, own in ((WORDS, reference.words), (WORD_PAIRS, reference.pairs)):
        residuals = pair.residuals[:, own]
        yield from strongest(name, UNITES, every[own], residuals.min(axis=0) * both_favour[own])
        yield from strongest(name, PARTS, every[own], -residuals.prod(axis=0) * only_one_favours[own])
    yield from strongest(PHRASE_GAP, PARTS, *pair.phrase_gaps)
    topics = np.minimum(pair.first.subject, pair.second.subject)
    yield from strongest(SUBJECT_APART, UNITES, every[reference.topics], topics)
