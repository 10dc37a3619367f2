"""Each learner by name, with the choice and preparation of its features, all fitted on training rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from chat_db.errors import ChatDbError
from chat_db.learners.data import Data, commonest
from chat_db.learners.delta import Delta
from chat_db.learners.network import Networks
from chat_db.learners.winnow import BalancedWinnow


@dataclass(frozen=True)
class Learner:
    make: Callable[[int], Any]  # from a seed
    reads: str  # counts, roots (of frequencies), directions (roots, centred, at length 1) or presence


LEARNERS = {
    "svm": Learner(
        lambda seed: LinearSVC(class_weight="balanced", random_state=seed, max_iter=5000), "directions"
    ),
    "winnow": Learner(lambda seed: BalancedWinnow(random_state=seed), "roots"),
    "bayes": Learner(lambda _: MultinomialNB(alpha=0.1, fit_prior=False), "counts"),
    "delta": Learner(lambda _: Delta(), "roots"),
    "ann": Learner(lambda seed: Networks(random_state=seed), "presence"),
}


class Model:
    """A learner and its vocabulary. Classes are numbered from 0, and all must be in the training rows."""

    def __init__(self, learner: str, top: int, seed: int) -> None:
        self.learner = LEARNERS[learner]
        self.top = top
        self.seed = seed

    def fit(self, data: Data, y: np.ndarray) -> Self:
        weights = 1 / np.bincount(y)[y]  # a large class gets no more say in the vocabulary
        if self.learner.reads == "presence":
            share = (data.counts > 0).sum(axis=0) / len(y)
            middling = np.flatnonzero((share >= 0.05) & (share <= 0.95))
            part = Data(data.counts[:, middling], data.frequencies[:, middling], data.families[middling])
            self.columns_ = middling[commonest(part, weights, self.top)]
        else:
            self.columns_ = commonest(data, weights, self.top)
        if not len(self.columns_):
            raise ChatDbError("These texts have no usable feature of that kind. Choose other --features.")
        if self.learner.reads == "directions":
            roots = data.frequencies[:, self.columns_].sqrt().toarray()
            self.mean_ = np.average(roots, axis=0, weights=weights)
            spread = np.sqrt(np.average((roots - self.mean_) ** 2, axis=0, weights=weights))
            self.scale_ = np.where(spread > 1e-12, spread, 1.0)
        self.estimator_ = self.learner.make(self.seed).fit(self.inputs(data), y)
        return self

    def inputs(self, data: Data) -> np.ndarray:
        if self.learner.reads in ("counts", "presence"):
            counts = data.counts[:, self.columns_].toarray()
            return counts if self.learner.reads == "counts" else (counts > 0).astype(float)
        roots = data.frequencies[:, self.columns_].sqrt().toarray()
        return roots if self.learner.reads == "roots" else normalize((roots - self.mean_) / self.scale_)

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
