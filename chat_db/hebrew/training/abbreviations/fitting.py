"""Fits the readings of one abbreviation.

A teacher learns from spelled-out examples which neighbours go with which reading. How often a phrase is spelled out
says little of how often the abbreviation means it, so the shares of the readings are then estimated from the real
uses, work by work (Saerens, Latinne and Decaestecker's EM for a shift of priors). The model that ships learns from
the real uses as the teacher reads them, beside the examples.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from chat_db.hebrew.context.features import NEAR, Hashes, Indexes

Floats = NDArray[np.floating]

WINDOW_VALUE = 0.2  # a word of the window beside a next neighbour
PENALTY = 0.5  # on the squared weights
GUESS_USES = 15  # the guessed shares weigh as much as so many uses in each work
EXAMPLE_WEIGHT = 0.25  # of a spelled-out example beside a real use, for the model that ships
LABEL_WEIGHT = 12.0  # of a labelled use
ROUNDS = 1
SHARPNESS = 1.5  # the teacher's probabilities are raised to this power


@dataclass(frozen=True)
class Evidence:
    """The tokens of one abbreviation: first the examples, then the real uses."""

    features: Hashes  # one column per token
    readings: Indexes  # of each example
    works: Indexes  # of each real use
    guesses: Floats  # for each real use, the shares of the readings before its context is seen
    labels: Indexes  # of each real use: its reading, or -1


def _design(features: Hashes) -> tuple[sparse.csr_array, Hashes, Floats]:
    """The tokens by the features that recur, those features, and the value that each has where it occurs."""
    distinct, columns, counts = np.unique(features, return_inverse=True, return_counts=True)
    columns = columns.reshape(features.shape)
    values = np.full(len(distinct), WINDOW_VALUE, np.float32)
    values[columns[:NEAR]] = 1
    kept = np.flatnonzero((distinct != 0) & (counts >= np.where(values == 1, 2, 6)))
    rows = np.tile(np.arange(features.shape[1]), len(features))
    matrix = sparse.csr_array((values[columns.ravel()], (rows, columns.ravel())))
    return matrix[:, kept], distinct[kept], values[kept]


def _regress(matrix: sparse.csr_array, targets: Floats, offsets: Floats) -> Floats:
    """Multinomial logistic regression. A row of `targets` is a token's readings times its weight."""
    shape, transposed = (matrix.shape[1], targets.shape[1]), matrix.T.tocsr()
    mass = targets.sum(axis=1, keepdims=True)
    scale = (PENALTY + 0.1 * (transposed.power(2) @ mass)) ** -0.5  # evens out the curvature, for fewer steps

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(shape) * scale
        logs = log_softmax(matrix @ weights.astype(np.float32) + offsets, axis=1)
        slope = transposed @ (np.exp(logs) * mass - targets).astype(np.float32) + PENALTY * weights
        return PENALTY / 2 * (weights**2).sum() - (targets * logs).sum(), (slope * scale).ravel()

    options = {"maxiter": 25, "maxcor": 4}
    found = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B", options=options)
    return found.x.reshape(shape) * scale


def _read(scores: Floats, evidence: Evidence, labelled: Floats) -> Floats:
    """The probabilities of the real uses' readings, under the shares that fit each work best."""
    members = sparse.csr_array((np.ones(len(scores)), (evidence.works, np.arange(len(scores)))))
    guesses, shift = evidence.guesses, np.ones(scores.shape)
    expected = members @ guesses
    usual = GUESS_USES * guesses.mean(axis=0)
    for _ in range(20):
        read = softmax(scores + np.log(guesses * shift), axis=1)
        read = np.where(evidence.labels[:, None] >= 0, labelled, read)
        shift = ((members @ read + usual) / (expected + usual))[evidence.works]
        shift[:, -1] = np.minimum(shift[:, -1], 1)  # the unlisted readings would take every unusual context
    return read


def fit(evidence: Evidence) -> tuple[Hashes, Floats, Floats]:
    """The features, what each adds to the log odds of each reading, and the log odds that they are added to."""
    matrix, features, values = _design(evidence.features)
    identity, size = np.eye(evidence.guesses.shape[1]), len(evidence.readings)
    examples, labelled = identity[evidence.readings], identity[evidence.labels]
    has_label = evidence.labels[:, None] >= 0

    def learn(examples: Floats, uses: Floats) -> tuple[Floats, Floats]:
        shares = [np.log((each.sum(axis=0) + 0.5) / (each.sum() + 1)) for each in (examples, uses)]
        targets = np.concatenate([examples, uses])
        used = np.flatnonzero(targets.any(axis=1))
        offsets = np.repeat(shares, [len(examples), len(uses)], axis=0)
        return _regress(matrix[used], targets[used], offsets[used]), shares[1]

    weights, biases = learn(examples, LABEL_WEIGHT * labelled * has_label)
    for _ in range(ROUNDS):
        read = _read(matrix[size:] @ weights, evidence, labelled) ** SHARPNESS
        read /= read.sum(axis=1, keepdims=True)
        weights, biases = learn(EXAMPLE_WEIGHT * examples, read * np.where(has_label, LABEL_WEIGHT, 1))
    return features, weights * values[:, None], biases
