"""The words that change most at a seam."""

from dataclasses import dataclass

import numpy as np

from chat_db.learners.seams.contrast import Window
from chat_db.learners.seams.model import Measures, SeamModel
from chat_db.learners.verifier.comparison import Comparison
from chat_db.learners.verifier.counts import PAIRS, WORDS, Text

SHOWN = 6  # on each side


@dataclass(frozen=True)
class Marker:
    family: str
    column: int
    rates: tuple[float, float]  # in a sample, before and after


def markers(text: Text, window: Window, comparison: Comparison, model: SeamModel) -> list[Marker]:
    """Those that go, and then those that come. Of equal gaps, one that a new subject seldom makes comes first."""
    background = comparison.background
    before, after = (comparison.style(text[first:end]) for first, end in (window[:2], window[1:]))
    measures = Measures.of(comparison, before, after)
    weights = (
        np.maximum(measures.gaps - model.usual, 0) * measures.presences * model.telling.sum(axis=1) ** 0.1
    )
    weights *= np.abs(before.usage.levels - after.usage.levels) ** 0.25
    ranked = sorted(
        (-weights[at], at, family, int(column))
        for family in (WORDS, PAIRS)
        for at, column in enumerate(background.columns[family], background.places[family].start)
        if weights[at] > 0
    )
    found = [
        Marker(family, column, (before.usage.rates[at], after.usage.rates[at]))
        for _, at, family, column in ranked
    ]
    going, coming = (
        [each for each in found if (each.rates[1] > each.rates[0]) == side] for side in (False, True)
    )
    return going[:SHOWN] + coming[:SHOWN]
