"""Each learner by name, in a pipeline with the choice and preparation of its features."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import Tags

from chat_db.learners.base import Classifier, both_sides
from chat_db.learners.delta import Delta
from chat_db.learners.network import Network, pruned
from chat_db.learners.preparation import Direction, Presence, Vocabulary
from chat_db.learners.svm import SupportVectors
from chat_db.learners.winnow import BalancedWinnow

LEARNERS: dict[str, Callable[[int], Any]] = {  # from a seed
    "svm": lambda _: SupportVectors(),
    "winnow": lambda seed: BalancedWinnow(random_state=seed),
    "bayes": lambda _: MultinomialNB(alpha=0.1, fit_prior=False),
    "delta": lambda _: Delta(),
    "ann": lambda seed: Network(random_state=seed),
}
TAKE_COUNTS = {"bayes", "ann"}  # the others take frequencies
PRESENCE_MARGIN = 0.05  # the second paper drops the stems that nearly no text or nearly every text has
UNEVEN = 1.3  # one class's samples are this many times as long as another's


class SampleClassifier(Classifier):
    """Learns from samples of text: from their counts or their frequencies, as TAKE_COUNTS says.

    A sample's length must not speak for a class. So the classes are trained on samples of like length, and
    every input has the same expectation at any length, which a square root or bare presence would not.

    Attributes:
        columns_: The features that it uses.
        weights_: Per class, how much each of those speaks for it.
    """

    def __init__(
        self, learner: str = "svm", top: int = 2000, families: ArrayLike | None = None, random_state: int = 0
    ) -> None:
        self.learner = learner
        self.top = top
        self.families = families
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, lengths: np.ndarray | None = None) -> Self:
        inputs, codes = self._validated(X, y)
        lengths = np.ones(len(codes)) if lengths is None else lengths
        inputs, codes, lengths = self._of_like_length(sparse.csr_array(inputs), codes, lengths)
        steps: dict[str, Any] = {
            "vocabulary": Vocabulary(self.top, self.families, PRESENCE_MARGIN * (self.learner == "ann")),
        }
        weighted = {}
        if self.learner == "ann":
            steps |= {"dense": FunctionTransformer(sparse.csr_array.toarray), "presence": Presence()}
        elif self.learner not in TAKE_COUNTS:
            steps["direction"] = Direction()
            weighted["direction__sample_weight"] = lengths / np.bincount(codes, lengths)[codes]
        learner = LEARNERS[self.learner](self.random_state)
        self.pipeline_ = Pipeline([*steps.items(), ("learner", learner)]).fit(inputs, codes, **weighted)
        self.columns_ = self.pipeline_["vocabulary"].columns_
        if self.learner == "bayes":
            logs = learner.feature_log_prob_
            self.weights_ = np.exp(logs) * (logs - logs.mean(axis=0))
        else:
            self.weights_ = both_sides(learner.coef_)
        return self

    def pruned(self, X: sparse.csr_array, y: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, Network]:
        """Of a network, from the samples that it learned: the places in `columns_` that stay, and their network."""
        inputs, labels, _ = self._of_like_length(X, np.searchsorted(self.classes_, y), lengths)
        return pruned(self.pipeline_[-1], self.pipeline_[:-1].transform(inputs), self.classes_[labels])

    def _of_like_length(
        self, inputs: sparse.csr_array, y: np.ndarray, lengths: np.ndarray
    ) -> tuple[sparse.csr_array, np.ndarray, np.ndarray]:
        """Joins neighbouring samples of the classes that have short ones."""
        typical = np.array([np.median(lengths[y == label]) for label in range(y.max() + 1)])
        groups = np.arange(len(y))
        for label in np.flatnonzero(typical * UNEVEN < typical.max()):
            rows = np.flatnonzero(y == label)
            count = max(round(lengths[rows].sum() / typical.max()), 2)
            middles = (lengths[rows].cumsum() - lengths[rows] / 2) / lengths[rows].sum()
            groups[rows] = rows[(middles * count).astype(int).clip(max=len(rows) - 1)]
        if (groups == np.arange(len(y))).all():
            return inputs, y, lengths
        firsts, groups = np.unique(groups, return_inverse=True)
        joined = np.bincount(groups, lengths)
        shares = np.ones(len(y)) if self.learner in TAKE_COUNTS else lengths / joined[groups]
        return sparse.csr_array((shares, (groups, np.arange(len(y))))) @ inputs, y[firsts], joined

    def _scores(self, inputs: Any) -> np.ndarray:
        if self.learner == "bayes":
            return self.pipeline_.predict_log_proba(sparse.csr_array(inputs))
        return both_sides(self.pipeline_.decision_function(sparse.csr_array(inputs)).T).T

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.classifier_tags.poor_score = self.learner in TAKE_COUNTS  # the checks' data are no counts
        return tags
