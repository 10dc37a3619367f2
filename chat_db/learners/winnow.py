"""Balanced Winnow (Littlestone 1987), for real-valued inputs."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from chat_db.learners.winnow_loop import EPOCHS, MARGIN, RATE, multipliers, scaled, scaling, train


class BalancedWinnow(ClassifierMixin, BaseEstimator):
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
        inputs, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("Winnow needs two classes or more, and got only one class.")
        random = check_random_state(self.random_state)
        self.mean_, self.scale_ = scaling(inputs, 1 / np.bincount(codes)[codes])
        inputs = scaled(inputs, self.mean_, self.scale_)
        members = [np.flatnonzero(codes == code) for code in range(len(self.classes_))]
        turns = -(-self.epochs * len(codes) // len(members))
        drawn = [np.resize(random.permutation(rows), turns) for rows in members]
        order = random.permutation(np.concatenate(drawn))
        weights = []
        for code in [1] if len(members) == 2 else range(len(members)):
            signed = inputs * np.where(codes == code, 1.0, -1.0)[:, None]
            weights.append(train(signed, multipliers(signed, self.rate), order, self.margin))
        self.coef_, self.intercept_ = np.array(weights)[:, :-1], np.array(weights)[:, -1]
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        inputs = scaled(validate_data(self, X, dtype=np.float64, reset=False), self.mean_, self.scale_)
        scores = inputs[:, :-1] @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> np.ndarray:
        scores = self.decision_function(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)]
