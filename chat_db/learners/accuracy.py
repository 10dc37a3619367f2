"""Accuracy, with an interval."""

from typing import NamedTuple

import numpy as np
from scipy.stats import binomtest


class Proportion(NamedTuple):
    """A share, with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1%} (95% interval {self.low:.0%} to {self.high:.0%})"


def wilson(share: float, count: float) -> Proportion:
    count = max(round(count), 1)
    low, high = binomtest(round(share * count), count).proportion_ci(method="wilson")
    return Proportion(float(share), min(low, share), max(high, share))


def accuracies(
    y: np.ndarray, predicted: np.ndarray, groups: np.ndarray, seed: int
) -> tuple[Proportion, Proportion]:
    """Accuracy and balanced accuracy.

    Samples of one author or work err together, so the interval is that of a bootstrap over whole groups,
    and never narrower than Wilson's for independent samples.
    """
    groups, y_codes = np.unique(groups, return_inverse=True)[1], np.unique(y, return_inverse=True)[1]
    tested = np.zeros((groups.max() + 1, y_codes.max() + 1))
    right = tested.copy()
    np.add.at(tested, (groups, y_codes), 1)
    np.add.at(right, (groups, y_codes), y == predicted)
    random = np.random.default_rng(seed)
    draws = np.zeros((500, len(tested)))
    strata = tested.argmax(axis=1)
    for stratum in np.unique(strata):
        members = np.flatnonzero(strata == stratum)
        count = max(len(members) - 1, 1)  # drawing one fewer undoes the bootstrap's bias with few groups
        draws[:, members] = random.multinomial(count, np.full(len(members), 1 / len(members)), 500)
        draws[:, members] *= len(members) / count
    draws[0] = 1
    hits, totals = draws @ right, draws @ tested
    by_class = np.divide(hits, totals, out=np.full_like(hits, np.nan), where=totals > 0)
    effective = tested.shape[1] ** 2 / (1 / totals[0]).sum()

    def proportion(values: np.ndarray, count: float) -> Proportion:
        plain, (low, high) = wilson(values[0], count), np.percentile(values, [2.5, 97.5])
        return Proportion(plain.value, min(low, plain.low), max(high, plain.high))

    return proportion(hits.sum(1) / totals.sum(1), len(y)), proportion(
        np.nanmean(by_class, axis=1), effective
    )
