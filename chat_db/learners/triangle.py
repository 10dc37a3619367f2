"""Where one work falls between two others."""

from typing import Self

import numpy as np
from scipy import sparse
from sklearn.base import clone

from chat_db.learners.classifier import SampleClassifier

NEGLIGIBLE = 0.02  # a distance like that of two books by one author; a triangle so small has no shape
DRAWS = 5
SAMPLE_SIZE = 500


class BalancedVote:
    """The mean of several models, each of equally many samples of two works, so that size cannot tilt it."""

    classes_ = np.arange(2)

    def __init__(self, model: SampleClassifier) -> None:
        self.model = model

    def fit(self, X: sparse.csr_array, y: np.ndarray, lengths: np.ndarray) -> Self:
        random = np.random.default_rng(self.model.random_state)
        sides = [np.flatnonzero(y == side) for side in self.classes_]
        self.models_, self.weights_ = [], np.zeros((2, X.shape[1]))
        for seed in random.integers(2**31, size=DRAWS).tolist():
            rows = np.concatenate(
                [random.choice(side, min(map(len, sides)), replace=False) for side in sides]
            )
            model = clone(self.model).set_params(random_state=seed).fit(X[rows], y[rows], lengths[rows])
            self.models_.append(model)
            self.weights_[:, model.columns_] += model.weights_ / DRAWS
        return self

    def scores(self, X: sparse.csr_array) -> np.ndarray:
        return np.mean([model.scores(X) for model in self.models_], axis=0)


def _distances(works: list[np.ndarray]) -> np.ndarray:
    """Mean squared differences, in units of the variance within the works, less what sampling alone would give."""
    variances = np.array([work.var(axis=0, ddof=1) for work in works])
    scale = np.maximum(
        variances.mean(axis=0), 1 / (4 * SAMPLE_SIZE)
    )  # no less than chance gives a common word
    means = np.array([work.mean(axis=0) for work in works])
    noise = (variances / scale).mean(axis=1) / [len(work) for work in works]
    return ((means[:, None] - means) ** 2 / scale).mean(axis=2) - noise[:, None] - noise


def angles(works: list[np.ndarray]) -> np.ndarray:
    """The angle in degrees at each of three works, given as the square roots of their samples' frequencies.

    Three unrelated works make about 60 each, and a work on the line between the others makes 180. The votes
    alone cannot tell these apart: the ends of a triangle's longest side always vote for its third corner.
    """
    if not works[0].shape[1]:
        return np.full(3, 60.0)
    squares = np.maximum(_distances(works), 0) + NEGLIGIBLE
    sides = np.array([squares[1, 2], squares[0, 2], squares[0, 1]])  # opposite each work
    cosines = (sides.sum() - 2 * sides) / (2 * np.sqrt(sides.prod() / sides))
    return np.degrees(np.arccos(cosines.clip(-1, 1)))
