"""Folds that keep groups whole, accuracy with an interval, and probabilities from held-out scores."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from scipy.stats import binomtest

FOLDS = 5
NEVER_TESTED = -1


def assign_folds(y: np.ndarray, groups: np.ndarray, seed: int, test_share: float | None = None) -> np.ndarray:
    """Each sample's fold. A group stays whole, and each class is spread evenly over the folds.

    With a `test_share` there is one fold, 0, and the other samples are NEVER_TESTED.
    """
    _, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    classes: list[set[int]] = [set() for _ in sizes]
    for group, label in zip(groups.tolist(), y.tolist(), strict=True):
        classes[group].add(label)
    strata: dict[frozenset[int], list[int]] = {}
    for group in np.random.default_rng(seed).permutation(len(sizes)).tolist():
        strata.setdefault(frozenset(classes[group]), []).append(group)
    fold = np.full(len(sizes), NEVER_TESTED)
    overall = np.zeros(FOLDS)
    for members in strata.values():
        if test_share:
            misses = np.abs(np.cumsum(sizes[members]) / sizes[members].sum() - test_share)
            fold[members[: min(misses.argmin() + 1, len(members) - 1)]] = 0
            continue
        own = np.zeros(FOLDS)
        for group in members:
            fold[group] = np.lexsort((overall, own))[0]
            own[fold[group]] += sizes[group]
            overall[fold[group]] += sizes[group]
    return fold[groups]


def splits(folds: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """The rows to train on and the rows to test, for each fold."""
    tested = np.unique(folds[folds != NEVER_TESTED])
    return [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in tested]


@dataclass(frozen=True)
class Figure:
    """A share, with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1%} (95% interval {self.low:.0%} to {self.high:.0%})"


def wilson(share: float, count: float) -> Figure:
    count = max(round(count), 1)
    low, high = binomtest(round(share * count), count).proportion_ci(method="wilson")
    return Figure(float(share), min(low, share), max(high, share))


def accuracies(y: np.ndarray, predicted: np.ndarray, groups: np.ndarray, seed: int) -> tuple[Figure, Figure]:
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

    def figure(values: np.ndarray, count: float) -> Figure:
        plain, (low, high) = wilson(values[0], count), np.percentile(values, [2.5, 97.5])
        return Figure(plain.value, min(low, plain.low), max(high, plain.high))

    return figure(hits.sum(1) / totals.sum(1), len(y)), figure(np.nanmean(by_class, axis=1), effective)


def probabilities(scores: np.ndarray, held_out: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Scores as probabilities at even prior odds, as sharp as the held-out scores and their truth `y` allow."""
    if not len(y):
        return np.full_like(scores, 1 / scores.shape[1])
    spread = max(float((held_out - held_out.mean(axis=1, keepdims=True)).std()), 1e-12)
    doubt = 1 / (len(y) + 2)  # as in Platt's method: no error among n samples does not make for certainty
    targets = np.eye(scores.shape[1])[y] * (1 - doubt) + doubt / scores.shape[1]
    weights = 1 / np.bincount(y)[y]

    def loss(sharpness: float) -> float:
        return -float(weights @ (targets * log_softmax(held_out * np.exp(sharpness) / spread, axis=1)).sum(1))

    best = minimize_scalar(loss, bounds=(-8, 8), method="bounded").x
    return softmax(scores * np.exp(best) / spread, axis=1) * (1 - doubt) + doubt / scores.shape[1]


def held_out_probabilities(scores: np.ndarray, y: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """The same for the held-out samples themselves. No fold is calibrated on itself."""
    result = np.full_like(scores, np.nan)
    for train, test in splits(folds):
        if len(others := train[folds[train] != NEVER_TESTED]):
            result[test] = probabilities(scores[test], scores[others], y[others])
    return result
