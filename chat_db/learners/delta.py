"""Cosine Delta as a classifier."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.preprocessing import normalize

from chat_db.learners.base import Classifier


class Delta(Classifier):
    """Takes z-scores, and gives a sample to the class whose mean points most nearly its way."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        inputs, codes = self._validated(X, y)
        self.coef_ = normalize([inputs[codes == code].mean(axis=0) for code in range(len(self.classes_))])
        return self

    def _scores(self, inputs: np.ndarray) -> np.ndarray:
        return normalize(inputs) @ self.coef_.T
