"""The second paper's network. It gives few details of the Guterman-Boger method, so this is our reading."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.utils.extmath import randomized_svd

from chat_db.learners.base import Classifier

BATCHES = 8  # in an epoch
RATES = (0.02, 0.2, 0.2, 0.2)  # for the inputs' weights, and for the three small groups of weights after them


class Network(Classifier):
    """One hidden layer of sigmoid units and a sigmoid output per class, started from principal components.

    It is trained by back-propagation with Adam. In each epoch a share of the inputs is hidden at random:
    whether a stem turns up in one sample is much a matter of luck, and the network must not rely on it.

    Attributes:
        relevance_: Each input's share of the variance that the inputs send to the hidden units.
        coef_: Per class, how much each input raises its output, on average over the training samples.
    """

    def __init__(
        self,
        hidden: int = 5,
        dropout: float = 0.5,
        decay: float = 0.003,
        epochs: int = 150,
        random_state: int = 0,
    ) -> None:
        self.hidden = hidden
        self.dropout = dropout
        self.decay = decay
        self.epochs = epochs
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, start: list[np.ndarray] | None = None) -> Self:
        """`start` is the weights of another network to go on from."""
        given, codes = self._validated(X, y)
        sizes, self.mean_ = np.bincount(codes), given.mean(axis=0)
        inputs = (given - self.mean_).astype(np.float32)
        weights = [each.astype(np.float32) for each in start or self._principal(inputs, len(sizes))]
        importance = len(codes) / len(sizes) / sizes[codes]  # every class weighs the same
        self._train(
            weights, inputs, np.eye(len(sizes), dtype=np.float32)[codes], importance.astype(np.float32)
        )
        self.inner_, self.inner_bias_, self.outer_, self.outer_bias_ = (
            each.astype(float) for each in weights
        )
        variance = given.var(axis=0) * (self.inner_**2).sum(axis=1)
        self.relevance_ = variance / max(variance.sum(), 1e-300)
        units = self._units(given)
        self.coef_ = (self.inner_ * (units * (1 - units)).mean(axis=0) @ self.outer_).T
        return self

    def _principal(self, inputs: np.ndarray, outputs: int) -> list[np.ndarray]:
        _, spread, components = randomized_svd(inputs, min(self.hidden, *inputs.shape), random_state=0)
        inner = np.zeros((inputs.shape[1], self.hidden))
        inner[:, : len(spread)] = components.T / np.maximum(spread / np.sqrt(len(inputs)), 0.1)
        return [inner, np.zeros(self.hidden), np.zeros((self.hidden, outputs)), np.zeros(outputs)]

    def _train(
        self, weights: list[np.ndarray], inputs: np.ndarray, targets: np.ndarray, importance: np.ndarray
    ) -> None:
        random = np.random.default_rng(self.random_state)
        inner, inner_bias, outer, outer_bias = weights
        means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
        step = 0
        for epoch in range(self.epochs):
            thinned = inputs * (random.random(inputs.shape, np.float32) >= self.dropout) / (1 - self.dropout)
            for rows in np.array_split(random.permutation(len(inputs)), min(BATCHES, len(inputs))):
                batch = thinned[rows]
                units = expit(batch @ inner + inner_bias)
                error = (
                    (expit(units @ outer + outer_bias) - targets[rows]) * importance[rows, None] / len(rows)
                )
                back = error @ outer.T * units * (1 - units)
                slopes = [
                    batch.T @ back + self.decay * inner,
                    back.sum(axis=0),
                    units.T @ error,
                    error.sum(axis=0),
                ]
                step += 1
                for own, slope, mean, square, rate in zip(
                    weights, slopes, means, squares, RATES, strict=True
                ):
                    mean += 0.1 * (slope - mean)
                    square += 0.001 * (slope**2 - square)
                    own -= (
                        rate * (1 - epoch / self.epochs) * mean / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
                    )

    def _units(self, inputs: np.ndarray) -> np.ndarray:
        return expit((inputs - self.mean_) @ self.inner_ + self.inner_bias_)

    def _scores(self, inputs: np.ndarray) -> np.ndarray:
        return self._units(inputs) @ self.outer_ + self.outer_bias_


class PrunedNetwork(Classifier):
    """A network of all inputs, which decides, and its copy retrained on the most relevant ones alone.

    The pruned network shows how few inputs carry the label. The paper kept 140 of 480.
    """

    def __init__(self, keep: float = 0.33, random_state: int = 0) -> None:
        self.keep = keep
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        inputs, codes = self._validated(X, y)
        self.full_ = full = Network(random_state=self.random_state).fit(inputs, codes)
        self.coef_ = full.coef_
        self.kept_ = np.argsort(-full.relevance_, kind="stable")[: max(1, int(self.keep * inputs.shape[1]))]
        start = [full.inner_[self.kept_], full.inner_bias_, full.outer_, full.outer_bias_]
        self.pruned_ = Network(epochs=60, random_state=self.random_state)
        self.pruned_.fit(inputs[:, self.kept_], codes, start)
        return self

    def _scores(self, inputs: np.ndarray) -> np.ndarray:
        return self.full_.scores(inputs)
