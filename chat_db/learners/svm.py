"""A linear support vector machine that learns all classes in the same products of matrices."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from chat_db.learners.base import Classifier, both_sides

TOLERANCE = 1e-4  # of the first gradient's length, as in LIBLINEAR
MAX_STEPS = 1000
LINE_STEPS = 3  # of Newton's method, along one direction


class SupportVectors(Classifier):
    """The model of `LinearSVC(class_weight="balanced", fit_intercept=False)`, which learns one class at a time.

    Each class is learned against the rest. Its weights w minimise |w|² / 2 plus the sum over the samples of
    cost * max(0, 1 - sign * w·x)². The class's own samples cost more the fewer they are.

    Attributes:
        coef_: The weights of each class; of the second alone, if there are two.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        inputs, codes = self._validated(X, y)
        classes = np.arange(len(self.classes_))
        is_own = codes == classes[len(classes) == 2 :, None]
        balanced = len(codes) / len(classes) / np.bincount(codes)[codes]
        costs = np.where(is_own | (len(classes) == 2), balanced, 1)
        arrays = (each.astype(np.float32, copy=False) for each in (inputs, np.where(is_own, 1, -1), costs))
        self.coef_ = _minimise(*arrays).astype(float)
        return self

    def _scores(self, inputs: np.ndarray) -> np.ndarray:
        return inputs @ both_sides(self.coef_).T


def _dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.vecdot(first, second)[:, None]


def _minimise(inputs: np.ndarray, signs: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """By conjugate gradients (Polak and Ribière), with a row of every array for each class."""
    weights = np.zeros((len(signs), inputs.shape[1]), np.float32)
    slack, tiny = np.ones_like(signs), np.finfo(np.float32).tiny
    gradient = -2 * (costs * signs) @ inputs
    direction, enough = -gradient, TOLERANCE**2 * _dot(gradient, gradient)
    for _ in range(MAX_STEPS):
        if (_dot(gradient, gradient) <= enough).all():
            break
        gain = signs * (inputs @ direction.T).T  # of each sample's margin, in a step of 1
        along, square, step = _dot(weights, direction), _dot(direction, direction), np.float32(0)
        for _ in range(LINE_STEPS):
            left = np.maximum(slack - step * gain, 0)
            slope = along + step * square - 2 * _dot(costs * left, gain)
            step = step - slope / (square + 2 * _dot(costs * (left > 0) * gain, gain) + tiny)
        weights += step * direction
        slack -= step * gain
        earlier, gradient = gradient, weights - 2 * (costs * signs * np.maximum(slack, 0)) @ inputs
        momentum = np.maximum(_dot(gradient, gradient - earlier), 0) / (_dot(earlier, earlier) + tiny)
        direction = momentum * direction - gradient
    return weights
