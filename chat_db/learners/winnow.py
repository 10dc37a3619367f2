"""Balanced Winnow (Littlestone 1987), for real-valued inputs."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_random_state

from chat_db.learners.base import Classifier, both_sides
from chat_db.learners.winnow_training import EPOCHS, MARGIN, RATE, standardise, train


class BalancedWinnow(Classifier):
    """Keeps a positive and a negative weight per feature, and multiplies them up and down on mistakes.

    Inputs are standardised on the training data, since raw frequencies are too small to move the weights.
    A sample within `margin` of the boundary counts as a mistake. Each class is presented equally often,
    and with more than two classes each is learned against the rest.

    Attributes:
        coef_: Positive less negative weights of the standardised inputs, averaged over the training.
        intercept_: The same for a constant input.
    """

    def __init__(
        self, rate: float = RATE, margin: float = MARGIN, epochs: int = EPOCHS, random_state: int | None = 0
    ) -> None:
        self.rate = rate
        self.margin = margin
        self.epochs = epochs
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        inputs, codes = self._validated(X, y)
        random, classes = check_random_state(self.random_state), np.arange(len(self.classes_))
        evenly = 1 / np.bincount(codes)[codes]
        self.mean_ = np.average(inputs, axis=0, weights=evenly)
        self.variance_ = np.average((inputs - self.mean_) ** 2, axis=0, weights=evenly)
        turns = -(-self.epochs * len(codes) // len(classes))
        drawn = [np.resize(random.permutation(np.flatnonzero(codes == code)), turns) for code in classes]
        order = np.column_stack(drawn).ravel()  # the classes take turns
        signs = np.where(codes[order] == classes[len(classes) == 2 :, None], 1, -1)
        scores = standardise(inputs, self.mean_, self.variance_).astype(np.float32)
        weights = train(scores[None, order], signs, self.rate, self.margin, epochs=1).astype(float)
        self.coef_, self.intercept_ = weights[:, :-1], weights[:, -1]
        return self

    def _scores(self, inputs: np.ndarray) -> np.ndarray:
        weights = np.column_stack([self.coef_, self.intercept_])
        return standardise(inputs, self.mean_, self.variance_) @ both_sides(weights).T
