"""How far two stretches differ beyond the variation within them, and the places where that peaks."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d

from chat_db.studies.authorship.style.counts import SAMPLE_SIZE, Text

SHORTEST, LONGEST = 5, 160  # samples on one side of a place; more tell no more
WINDOWS = [(6, 32), (32, 6), (14, 64), (64, 14), (48, 48), (LONGEST, LONGEST)]  # samples before and after
PEAK_FEATURES = 1000  # the text's most widespread
_COLUMNS_AT_ONCE = 128


class Window(NamedTuple):
    start: int
    cut: int
    end: int


class Side(NamedTuple):
    """The last axis is that of the features."""

    levels: np.ndarray
    variances: np.ndarray
    samples: np.ndarray | float


def gaps(first: Side, second: Side, drift: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Each feature's squared difference over chance, on a scale on which no few can decide; and its presence.

    A feature that is too rare to differ in so few samples is hardly present. `drift` is the variance that the
    samples seem to have when the halves of a side are compared, which a change of subject raises.
    """
    chance = 1 / first.samples + 1 / second.samples
    variance = first.variances / second.samples + second.variances / first.samples
    if drift is not None:
        variance = (variance + 2 * drift * chance) / 3
    level = (first.levels + second.levels) / 2
    gap = np.log1p((first.levels - second.levels) ** 2 / (variance + 1e-3 * chance))
    return gap, level / (level + chance)


def _side(sums: np.ndarray, squares: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> Side:
    samples = (ends - starts).astype(np.float32)[:, None]
    levels, rates = ((each[ends] - each[starts]) / samples for each in (sums, squares))
    return Side(levels, np.maximum(rates - levels**2, 0) * samples / (samples - 1), samples)


def peaks(text: Text) -> list[Window]:
    """For each size of window, the places where the contrast is higher than anywhere near."""
    length = len(text)
    cuts = np.arange(SHORTEST, length - SHORTEST + 1)
    if not len(cuts):
        return []
    spread = np.bincount(text.frequencies.indices)
    commonest = np.argsort(-spread, kind="stable")[: min(PEAK_FEATURES, np.count_nonzero(spread))]
    counts = (text.frequencies[:, commonest] * SAMPLE_SIZE).astype(np.float32).tocsc()
    bounds = [(np.maximum(cuts - before, 0), np.minimum(cuts + after, length)) for before, after in WINDOWS]
    totals = np.zeros((len(WINDOWS), 2, len(cuts)))
    for first in range(0, counts.shape[1], _COLUMNS_AT_ONCE):
        some = np.pad(counts[:, first : first + _COLUMNS_AT_ONCE].toarray("C"), [(1, 0), (0, 0)])
        sums = np.sqrt(some).cumsum(axis=0), some.cumsum(axis=0)
        for total, (starts, ends) in zip(totals, bounds, strict=True):
            gap, weight = gaps(_side(*sums, starts, cuts), _side(*sums, cuts, ends))
            total += (gap * weight).sum(axis=1), weight.sum(axis=1)
    found = set()
    for sizes, (starts, ends), (gap, weight) in zip(WINDOWS, bounds, totals, strict=True):
        contrast = gap / np.maximum(weight, 1e-9)
        highest = maximum_filter1d(contrast, 2 * min(*sizes, 24) + 1)
        for at in np.flatnonzero((contrast == highest) & (contrast > 0)):
            found.add(Window(int(starts[at]), int(cuts[at]), int(ends[at])))
    return sorted(found)
