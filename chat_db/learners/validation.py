"""Cross-validation in which nothing is learned from the fold that is tested, not its calibration either."""

import warnings
from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Generic, Protocol, TypeVar

import numpy as np
from scipy import sparse
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.model_selection import GroupShuffleSplit, PredefinedSplit, StratifiedGroupKFold

from chat_db.threads import ahead, algebra_on_one_core

FOLDS = 5
NEVER_TESTED = -1  # as PredefinedSplit has it


class Model(Protocol):
    classes_: np.ndarray

    def scores(self, X: sparse.csr_array) -> np.ndarray: ...


M = TypeVar("M", bound=Model)


def assign_folds(y: np.ndarray, groups: np.ndarray, seed: int, test_share: float | None = None) -> np.ndarray:
    """Each sample's fold. A group stays whole, and each class is spread evenly over the folds.

    With a `test_share` there is one fold, 0, with that share of each class's groups.
    """
    _, firsts, groups = np.unique(groups, return_index=True, return_inverse=True)
    folds = np.full(len(y), NEVER_TESTED)
    if test_share:
        for label in np.unique(y):
            rows = np.flatnonzero(y[firsts][groups] == label)
            if (count := len(set(groups[rows]))) > 1:
                size = min(max(round(test_share * count), 1), count - 1)
                splitter = GroupShuffleSplit(1, test_size=size, random_state=seed)
                folds[rows[next(splitter.split(rows, groups=groups[rows]))[1]]] = 0
    elif (count := min(FOLDS, len(firsts), np.bincount(y).max())) > 1:
        splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
        with warnings.catch_warnings(action="ignore"):  # of a class with fewer samples than folds
            for fold, (_, test) in enumerate(splitter.split(y, y, groups)):
                folds[test] = fold
    return folds


def side_by_side(fit: Callable[[np.ndarray], M], folds: Iterable[np.ndarray]) -> list[M]:
    """Fits each fold on a core of its own."""
    with algebra_on_one_core():
        return list(ahead(fit, zip(folds)))


class Calibration:
    """Temperature scaling at even prior odds: probabilities as sharp as some held-out scores and their truth allow."""

    def __init__(self, scores: np.ndarray, y: np.ndarray) -> None:
        self._doubt = 1 / (len(y) + 2)  # after Platt: no error in n samples is no certainty
        targets, evenly = self._doubted(np.eye(scores.shape[1])[y]), 1 / np.bincount(y)[y]
        spread = max(float((scores - scores.mean(axis=1, keepdims=True)).std()), 1e-12)

        def log_loss(log_sharpness: float) -> float:
            logs = log_softmax(scores * np.exp(log_sharpness) / spread, axis=1)
            return -float(evenly @ (targets * logs).sum(axis=1))

        best = minimize_scalar(log_loss, bounds=(-8, 8), method="bounded")
        self.sharpness, self.log_loss = np.exp(best.x) / spread, best.fun

    def _doubted(self, probabilities: np.ndarray) -> np.ndarray:
        return probabilities * (1 - self._doubt) + self._doubt / probabilities.shape[1]

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        return self._doubted(softmax(scores * self.sharpness, axis=1))


class CrossValidation(Generic[M]):
    """`fit` learns a model from the rows that it is given. Classes are numbered from 0.

    `each` maps it over the folds: `side_by_side` for a slow one.

    Attributes:
        models: One for each of `splits`.
        scores: Each sample's, under the model that did not see it; NaN where it was never tested.
    """

    def __init__(
        self,
        fit: Callable[..., M],
        X: sparse.csr_array,
        y: np.ndarray,
        folds: np.ndarray,
        each: Callable = map,
    ) -> None:
        self._fit, self._X, self.y, self.folds, self.each = fit, X, y, folds, each
        self.tested = np.flatnonzero(folds != NEVER_TESTED)
        self.splits = list(PredefinedSplit(folds).split())
        self.models = list(each(fit, [train for train, _ in self.splits]))
        self.scores = np.full((len(y), y.max() + 1), np.nan)
        for model, (_, test) in zip(self.models, self.splits, strict=True):
            self.scores[test] = self._scores(model, test)

    def _scores(self, model: M, rows: np.ndarray) -> np.ndarray:
        """A class that the model has not seen gets the lowest score."""
        known = model.scores(self._X[rows])
        scores = np.tile(known.min(axis=1, keepdims=True), self.y.max() + 1)
        scores[:, model.classes_] = known
        return scores

    def calibration(self) -> Calibration:
        """For samples outside the cross-validation."""
        return Calibration(self.scores[self.tested], self.y[self.tested])

    def probabilities(self) -> np.ndarray:
        """Of the held-out samples. A fold is calibrated on the others, under models that saw neither it nor them."""
        inner = {fold: np.full_like(self.scores, np.nan) for fold in np.unique(self.folds[self.tested])}
        pairs = {pair: np.flatnonzero(~np.isin(self.folds, pair)) for pair in combinations(inner, 2)}
        pairs = {pair: train for pair, train in pairs.items() if len(set(self.y[train])) > 1}
        for pair, model in zip(pairs, self.each(self._fit, pairs.values()), strict=True):
            for outer, other in (pair, pair[::-1]):
                if len(rows := np.flatnonzero((self.folds == other) & np.isin(self.y, model.classes_))):
                    inner[outer][rows] = self._scores(model, rows)
        result = np.full_like(self.scores, np.nan)
        for fold, scores in inner.items():
            if (scored := ~np.isnan(scores[:, 0])).any():
                test = self.folds == fold
                result[test] = Calibration(scores[scored], self.y[scored])(self.scores[test])
        return result
