"""The words that change most at a seam."""

from dataclasses import dataclass

import numpy as np

from chat_db.studies.authorship.seams.contrast import Window
from chat_db.studies.authorship.seams.model import Measures, contrasted
from chat_db.studies.authorship.seams.search import Search
from chat_db.studies.authorship.style.reference import units

SHOWN = 6  # on each side
ONE_PHRASE = 0.9  # the cosine of two features along the text, from which they are shown as one


@dataclass(frozen=True)
class Marker:
    column: int
    rates: tuple[float, float]  # in a sample, before and after


def markers(search: Search, window: Window) -> list[Marker]:
    """Those that go, and then those that come. Of equal gaps, one that a new subject seldom makes comes first."""
    text, model, columns = search.text, search.model, contrasted(search.reference)
    before, after = text[window.start : window.cut], text[window.cut : window.end]
    measures = Measures.of(search.reference, [(before, after)])
    weights = np.maximum(measures.gaps[0] - model.usual_gaps, 0) * measures.presences[0]
    weights *= model.feature_weights.sum(axis=1) ** 0.1
    weights *= np.abs(before.usage.levels - after.usage.levels)[columns] ** 0.25
    going: list[Marker] = []
    coming: list[Marker] = []
    profiles: list[np.ndarray] = []
    for column in columns[
        np.argsort(-weights, kind="stable")[: min((weights > 0).sum(), 20 * SHOWN)]
    ].tolist():
        rates = float(before.usage.rates[column]), float(after.usage.rates[column])
        profile = units(text.frequencies[window.start : window.end, [column]].toarray()[:, 0])
        side = coming if rates[1] > rates[0] else going
        if len(side) < SHOWN and all(profile @ other < ONE_PHRASE for other in profiles):
            side.append(Marker(column, rates))
            profiles.append(profile)
    return going + coming
