"""Each learner by name, with the choice and preparation of its features, all fitted on training rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from chat_db.errors import ChatDbError
from chat_db.learners.data import Data, commonest, evened
from chat_db.learners.delta import Delta
from chat_db.learners.network import Networks
from chat_db.learners.winnow import BalancedWinnow
from chat_db.learners.winnow_loop import scaling


@dataclass(frozen=True)
class Learner:
    make: Callable[[int], Any]  # from a seed
    reads: str  # counts, presence, or directions: z-scores of the frequencies, scaled to length 1


def _svm(seed: int) -> LinearSVC:
    return LinearSVC(class_weight="balanced", fit_intercept=False, random_state=seed, max_iter=5000)


LEARNERS = {
    "svm": Learner(_svm, "directions"),
    "winnow": Learner(lambda seed: BalancedWinnow(random_state=seed), "directions"),
    "bayes": Learner(lambda _: MultinomialNB(alpha=0.1, fit_prior=False), "counts"),
    "delta": Learner(lambda _: Delta(), "directions"),
    "ann": Learner(lambda seed: Networks(random_state=seed), "presence"),
}


class Model:
    """A learner and its vocabulary. Classes are numbered from 0, and all must be in the training rows.

    A sample's length must not speak for a class. So the classes are trained on samples of like length, and
    every input has the same expectation at any length, which a square root or bare presence would not.
    """

    def __init__(self, learner: str, top: int, seed: int) -> None:
        self.learner = LEARNERS[learner]
        self.top = top
        self.seed = seed

    def fit(self, data: Data, y: np.ndarray) -> Self:
        data, y = evened(data, y)
        weights = 1 / np.bincount(y)[y]  # a large class gets no more say
        share = (data.counts > 0).sum(axis=0) / len(y)
        usable = (share >= 0.05) & (share <= 0.95) if self.learner.reads == "presence" else True
        self.columns_ = commonest(data, weights, self.top, usable)
        if not len(self.columns_):
            raise ChatDbError("These texts have no usable feature of that kind. Choose other --features.")
        self.absence_, self.length_ = 1 - share[self.columns_], np.median(data.lengths)
        by_words = data.lengths / np.bincount(y, data.lengths)[y]
        self.mean_, self.scale_ = scaling(data.frequencies[:, self.columns_].toarray(), by_words)
        self.estimator_ = self.learner.make(self.seed).fit(self.inputs(data), y)
        return self

    def inputs(self, data: Data) -> np.ndarray:
        if self.learner.reads == "directions":
            return normalize((data.frequencies[:, self.columns_].toarray() - self.mean_) / self.scale_)
        counts = data.counts[:, self.columns_].toarray()
        if self.learner.reads == "counts":
            return counts
        return (counts > 0) + self.absence_ ** (data.lengths / self.length_)[:, None] - self.absence_

    def scores(self, data: Data) -> np.ndarray:
        """A column per class; larger is likelier."""
        if isinstance(self.estimator_, MultinomialNB):
            return self.estimator_.predict_log_proba(self.inputs(data))
        scores = self.estimator_.decision_function(self.inputs(data))
        return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores

    def weights(self) -> np.ndarray:
        """Per class, how much each of `columns_` speaks for it."""
        if isinstance(self.estimator_, MultinomialNB):
            logs = self.estimator_.feature_log_prob_
            return np.exp(logs) * (logs - logs.mean(axis=0))
        weights = self.estimator_.coef_
        return np.vstack([-weights, weights]) if len(weights) == 1 else weights
