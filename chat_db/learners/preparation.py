"""The steps of a pipeline that come before its learner."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from chat_db.errors import ChatDbError


class Vocabulary(SelectorMixin, BaseEstimator):
    """Keeps the `top` features of each family that the most samples have. A large class gets no more say.

    `families` has a label for each column. A feature must be in, and be missing from, a share `margin` of the samples.
    """

    def __init__(self, top: int = 2000, families: ArrayLike | None = None, margin: float = 0) -> None:
        self.top = top
        self.families = families
        self.margin = margin

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        inputs, labels = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        _, codes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        evenly, present = 1 / sizes[codes], inputs != 0
        share = np.ones(len(codes)) @ present / len(codes)
        ranked = np.lexsort((-(evenly @ inputs), -(evenly @ present).round(9)))
        ranked = ranked[((share > 0) & (np.minimum(share, 1 - share) >= self.margin))[ranked]]
        if not len(ranked):
            raise ChatDbError("These texts have no usable feature of that kind. Choose other --features.")
        families = np.zeros(len(ranked)) if self.families is None else np.asarray(self.families)[ranked]
        self.columns_ = np.sort(
            np.concatenate([ranked[families == each][: self.top] for each in set(families)])
        )
        return self

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.columns_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = True
        return tags


class Direction(TransformerMixin, BaseEstimator):
    """A sample's z-scores, scaled to a length of 1: StandardScaler and Normalizer, in fewer passes over the data."""

    def fit(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        inputs = sparse.csr_array(validate_data(self, X, accept_sparse="csr", dtype=np.float64))
        weights = np.ones(inputs.shape[0]) if sample_weight is None else np.asarray(sample_weight, float)
        if weights.shape != inputs.shape[:1] or not weights.any():
            raise ValueError("Each sample needs a weight, and not all may be zero.")
        self.mean_, squares = (weights @ each / weights.sum() for each in (inputs, inputs.power(2)))
        variance = squares - self.mean_**2
        varies = variance > 1e-12 * squares  # less is a constant's rounding
        self.scale_ = np.sqrt(np.where(varies, variance, 1))
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        inputs = sparse.csr_array(validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False))
        scores = inputs.astype(np.float32).toarray()
        scores -= self.mean_.astype(np.float32)
        scores /= self.scale_.astype(np.float32)
        lengths = np.sqrt(np.vecdot(scores, scores))[:, None]
        scores /= np.where(lengths > 0, lengths, 1)
        return scores

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse, tags.transformer_tags.preserves_dtype = True, ["float32"]
        return tags


class Presence(TransformerMixin, BaseEstimator):
    """Whether each feature occurs in a sample, corrected so that it has the same expectation at any length."""

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        counts = validate_data(self, X, dtype=np.float64)
        self.absence_ = (counts == 0).mean(axis=0)
        self.length_ = max(np.median(np.abs(counts).sum(axis=1)), 1)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        counts = validate_data(self, X, dtype=np.float64, reset=False)
        absence_at_its_length = self.absence_ ** (np.abs(counts).sum(axis=1, keepdims=True) / self.length_)
        return (counts != 0) + absence_at_its_length - self.absence_
