"""The rate of an event in groups of texts that differ among themselves.

A text's count is taken to be negative binomial: Poisson around a rate of its own, which varies about its group's.
"""

import numpy as np
from scipy import optimize, stats

TAIL = 0.025  # on each side of an interval
BORROWED = 3  # a group's own variation is blended with that of all groups, as if from so many further texts
Group = tuple[np.ndarray, np.ndarray]  # the hits and the words of each text


def rates(groups: list[Group], across_groups: bool = True) -> list[tuple[float, float, float]]:
    """Each group's hits over its words, and the ends of that rate's interval.

    Where the groups have too few texts to show how texts differ, their differences `across_groups` are taken for it.
    """
    pooled, all_freedom = _variation(groups)
    if all_freedom < BORROWED and across_groups:
        hits, words = (np.concatenate(each) for each in zip(*groups, strict=True))
        pooled, all_freedom = _variation([(hits, words)])
    found = []
    for hits, words in groups:
        own, freedom = _variation([(hits, words)])
        borrowed = min(BORROWED, all_freedom - freedom)
        variation = (own * freedom + pooled * borrowed) / max(freedom + borrowed, 1)
        found.append(_interval(hits.sum(), words, variation, max(freedom + borrowed, 1)))
    return found


def _interval(count: float, words: np.ndarray, variation: float, freedom: int) -> tuple[float, float, float]:
    """On the logarithm of the rate: Garwood's exact reach for the count, and Student's for the texts' differences."""
    if not count:
        return 0.0, 0.0, _highest_unseen(words, max(variation, 1e-9))
    by_chance = np.log([count / stats.gamma.ppf(TAIL, count), stats.gamma.ppf(1 - TAIL, count + 1) / count])
    by_texts = stats.t.ppf(1 - TAIL, freedom) * np.sqrt(variation * ((words / words.sum()) ** 2).sum())
    down, up = np.hypot(by_chance, by_texts)
    rate = count / words.sum()
    return rate, rate * np.exp(-down), min(rate * np.exp(up), max(rate, 1.0))


def _highest_unseen(words: np.ndarray, variation: float) -> float:
    """The rate at which texts of these lengths would seldom all lack the event."""

    def surprise(log_rate: float) -> float:
        return np.log1p(variation * np.exp(log_rate) * words).sum() / variation + np.log(TAIL)

    return float(np.exp(optimize.brentq(surprise, -40, 0))) if surprise(0) > 0 else 1.0


def _variation(groups: list[Group]) -> tuple[float, int]:
    """The squared coefficient of variation of the texts' rates, and its degrees of freedom.

    It is that at which Pearson's statistic equals those degrees.
    """
    groups = [(hits, words) for hits, words in groups if len(hits) > 1 and hits.sum()]
    freedom = sum(len(hits) - 1 for hits, _ in groups)

    def excess(variation: float) -> float:
        return sum(_pearson(hits, words, variation) for hits, words in groups) - freedom

    return (optimize.brentq(excess, 0, 1e6, rtol=1e-6) if freedom and excess(0) > 0 else 0.0), freedom


def _pearson(hits: np.ndarray, words: np.ndarray, variation: float) -> float:
    expected = words * hits.sum() / words.sum()
    for _ in range(10):  # towards the likeliest rate, in which a long text weighs less the more texts differ
        weights = 1 / (1 + variation * expected)
        expected = words * (weights * hits).sum() / (weights * words).sum()
    return ((hits - expected) ** 2 / (expected + variation * expected**2)).sum()
