"""The words that change most at a seam."""

from dataclasses import dataclass

import numpy as np

from chat_db.learners.seams.contrast import Window
from chat_db.learners.seams.model import Measures, SeamModel
from chat_db.learners.verifier.background import STYLE_FAMILIES
from chat_db.learners.verifier.comparison import Comparison
from chat_db.learners.verifier.counts import Text
from chat_db.learners.verifier.residuals import units

SHOWN = 6  # on each side
ONE_PHRASE = 0.9  # the cosine of two features along the text, from which they are shown as one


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
    families = [
        (family, column) for family in STYLE_FAMILIES for column in background.columns[family].tolist()
    ]
    chosen: dict[bool, list[Marker]] = {False: [], True: []}
    profiles: list[np.ndarray] = []
    for at in np.argsort(-weights, kind="stable")[: min((weights > 0).sum(), 20 * SHOWN)]:
        (family, column), rates = families[at], (before.usage.rates[at], after.usage.rates[at])
        profile = units(text.frequencies[family][:, [column]].toarray()[window.start : window.end, 0])
        side = chosen[rates[1] > rates[0]]
        if len(side) < SHOWN and all(profile @ other < ONE_PHRASE for other in profiles):
            side.append(Marker(family, column, rates))
            profiles.append(profile)
    return chosen[False] + chosen[True]
