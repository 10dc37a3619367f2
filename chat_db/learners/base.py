"""What our own classifiers have in common."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data


class Classifier(ClassifierMixin, BaseEstimator, ABC):
    """A subclass begins `fit` with `_validated`, and gives a score for each class."""

    def _validated(self, X: ArrayLike, y: ArrayLike) -> tuple[Any, np.ndarray]:
        """The inputs as numbers, and the classes numbered from 0."""
        labels = validate_data(self, y=y)
        inputs = self._checked(X, reset=True)
        check_consistent_length(inputs, labels)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("It takes two classes or more, and there is only one class.")
        return inputs, codes

    def _checked(self, X: ArrayLike, reset: bool) -> Any:
        tags = self.__sklearn_tags__().input_tags
        accepted = {"accept_sparse": tags.sparse and "csr", "ensure_non_negative": tags.positive_only}
        return validate_data(self, X, reset=reset, dtype=[np.float64, np.float32], **accepted)

    @abstractmethod
    def _scores(self, inputs: Any) -> np.ndarray: ...

    def scores(self, X: ArrayLike) -> np.ndarray:
        """A column for each of `classes_`; larger is likelier."""
        check_is_fitted(self)
        return self._scores(self._checked(X, reset=False))

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        scores = self.scores(X)
        return (scores[:, 1] - scores[:, 0]) / 2 if scores.shape[1] == 2 else scores

    def predict(self, X: ArrayLike) -> np.ndarray:
        best = self.scores(X).argmax(axis=1)
        return self.classes_[best]


def both_sides(values: np.ndarray) -> np.ndarray:
    """A row for each class, where a model of two classes gives only that of the second."""
    values = np.atleast_2d(values)
    return np.vstack([-values, values]) if len(values) == 1 else values
