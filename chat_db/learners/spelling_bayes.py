"""Naive Bayes for scribes, after the first paper."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import log_softmax, logsumexp
from sklearn.utils import Tags

from chat_db.learners.base import Classifier
from chat_db.learners.validation import CrossValidation, assign_folds

SMOOTHING = [1.0, 0.3, 0.1]
SECTIONS = 3


class SpellingBayes(Classifier):
    """Multinomial Naive Bayes with even priors over some `columns`: a matrix that adds the counts up into features.

    Counts enter as logarithms, since a scribe who repeats a spelling does not choose it anew each time. Usage and
    scribes change along a manuscript, so a class is a mixture of its sections, and its samples must come in
    reading order.

    Attributes:
        weights_: Per class, how much more it uses each column than any other class does, as a log ratio.
    """

    def __init__(self, columns: sparse.csr_array | None = None, smoothing: float = 1) -> None:
        self.columns = columns
        self.smoothing = smoothing

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        counts, codes = self._validated(X, y)
        inputs, totals = self._inputs(counts), []
        for own in (inputs[codes == code] for code in range(len(self.classes_))):
            sections = [SECTIONS * section.sum(axis=0) for section in np.array_split(own, SECTIONS)]
            totals.append([(section + own.sum(axis=0)) / 2 + self.smoothing for section in sections])
        rates = totals / np.sum(totals, axis=2, keepdims=True)
        self.section_log_rates_, logs = np.log(rates), np.log(rates.mean(axis=1))
        self.weights_ = np.array(
            [row - np.delete(logs, code, axis=0).max(axis=0) for code, row in enumerate(logs)]
        )
        return self

    def _inputs(self, counts: Any) -> np.ndarray:
        chosen = counts if self.columns is None else counts @ self.columns
        return np.log1p(chosen.toarray() if sparse.issparse(chosen) else chosen)

    def _scores(self, inputs: Any) -> np.ndarray:
        return log_softmax(logsumexp(self.section_log_rates_ @ self._inputs(inputs).T, axis=1).T, axis=1)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = tags.classifier_tags.poor_score = True
        return tags


def best_smoothing(
    model: SpellingBayes, X: sparse.csr_array, y: np.ndarray, passages: np.ndarray, seed: int
) -> float:
    """That of the lowest log loss in a cross-validation within these samples."""
    folds = assign_folds(y, passages, seed)
    if not all(len(set(y[folds != fold])) > 1 for fold in set(folds)):
        return SMOOTHING[0]

    def log_loss(smoothing: float) -> float:
        def fit(rows: np.ndarray) -> SpellingBayes:
            return SpellingBayes(model.columns, smoothing).fit(X[rows], y[rows])

        return CrossValidation(fit, X, y, folds).calibration().log_loss

    return min(SMOOTHING, key=log_loss)
