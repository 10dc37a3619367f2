"""The second paper's network. It gives few details of the Guterman-Boger method, so this is our reading."""

from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.utils.extmath import randomized_svd

from chat_db.learners.base import Classifier
from chat_db.threads import algebra_on_one_core

BATCHES = 8  # in an epoch
KEPT = 0.33  # of the inputs, in a pruned network; the paper kept 140 of 480
RATES = (0.02, 0.2, 0.2, 0.2)  # for the inputs' weights, and for the three small groups of weights after them


class Network(Classifier):
    """One hidden layer of sigmoid units and a sigmoid output per class, started from principal components.

    It is trained by back-propagation with Adam. In each step a share of the inputs is hidden at random:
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
        with algebra_on_one_core():
            _, spread, components = randomized_svd(inputs, min(self.hidden, *inputs.shape), random_state=0)
        inner = np.zeros((inputs.shape[1], self.hidden))
        inner[:, : len(spread)] = components.T / np.maximum(spread / np.sqrt(len(inputs)), 0.1)
        return [inner, np.zeros(self.hidden), np.zeros((self.hidden, outputs)), np.zeros(outputs)]

    def _train(
        self, weights: list[np.ndarray], inputs: np.ndarray, targets: np.ndarray, importance: np.ndarray
    ) -> None:
        """Changes the weights. A step is little arithmetic, so it is made of few calls: Adam sees one vector."""
        random = np.random.default_rng(self.random_state)
        cuts = np.cumsum([each.size for each in weights])[:-1]
        rates = np.repeat(np.array(RATES, np.float32), [each.size for each in weights])
        vector = np.concatenate([each.T.ravel() for each in weights])
        slope, mean, square = (np.zeros_like(vector) for _ in range(3))
        (inner, inner_bias, outer, outer_bias), slopes = (
            [part.reshape(each.T.shape) for part, each in zip(np.split(whole, cuts), weights, strict=True)]
            for whole in (vector, slope)
        )
        bounds = np.linspace(0, len(inputs), min(BATCHES, len(inputs)) + 1).astype(int)
        batches, sizes = [slice(*each) for each in pairwise(bounds)], np.diff(bounds)
        largest, shares = sizes.max() * inputs.shape[1], np.repeat(1 / sizes, sizes).astype(np.float32)
        # A batch's mask is a stretch of these, from a random place. To draw each anew took half the time.
        masks = (random.random(2 * largest, np.float32) >= self.dropout) / np.float32(1 - self.dropout)
        step, ones = 0, np.ones(sizes.max(), np.float32)
        for epoch in range(self.epochs):
            order = random.permutation(len(inputs))
            wanted, costs = targets[order], (importance[order] * shares)[:, None]
            for rows, start in zip(
                batches, random.integers(largest, size=len(batches)).tolist(), strict=True
            ):
                batch = inputs.take(order[rows], axis=0)
                batch *= masks[start : start + batch.size].reshape(batch.shape)
                units = expit(batch.dot(inner.T) + inner_bias)
                error = (expit(units.dot(outer.T) + outer_bias) - wanted[rows]) * costs[rows]
                back = error.dot(outer) * units * (1 - units)
                np.add(back.T.dot(batch), self.decay * inner, out=slopes[0])
                ones[: len(back)].dot(back, out=slopes[1])
                error.T.dot(units, out=slopes[2])
                ones[: len(back)].dot(error, out=slopes[3])
                step += 1
                mean += 0.1 * (slope - mean)
                square += 0.001 * (slope * slope - square)
                pace = (1 - epoch / self.epochs) * (1 - 0.999**step) ** 0.5
                vector -= pace * rates * mean / (np.sqrt(square) + 1e-9)
        for own, trained in zip(weights, (inner, inner_bias, outer, outer_bias), strict=True):
            own[:] = trained.T

    def _units(self, inputs: np.ndarray) -> np.ndarray:
        return expit((inputs - self.mean_) @ self.inner_ + self.inner_bias_)

    def _scores(self, inputs: np.ndarray) -> np.ndarray:
        return self._units(inputs) @ self.outer_ + self.outer_bias_


def pruned(full: Network, inputs: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, Network]:
    """The most relevant inputs of a trained network, and its copy retrained on those alone.

    It shows how few inputs carry the label.
    """
    kept = np.argsort(-full.relevance_, kind="stable")[: max(1, int(KEPT * inputs.shape[1]))]
    start = [full.inner_[kept], full.inner_bias_, full.outer_, full.outer_bias_]
    return kept, Network(epochs=60, random_state=full.random_state).fit(inputs[:, kept], y, start)
