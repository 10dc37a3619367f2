"""Cosine Delta as a classifier."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import StandardScaler, normalize


class Delta(ClassifierMixin, BaseEstimator):
    """Gives a sample to the class whose mean z-scores point most nearly its way."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_, codes, sizes = np.unique(y, return_inverse=True, return_counts=True)
        self.scaler_ = StandardScaler().fit(X, sample_weight=1 / sizes[codes])
        scores = self.scaler_.transform(X)
        self.coef_ = normalize([scores[codes == code].mean(axis=0) for code in range(len(sizes))])
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return normalize(self.scaler_.transform(X)) @ self.coef_.T

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.decision_function(X).argmax(axis=1)]
