"""Winnow's sequential loop, compiled. The estimator and unmasking share it."""

import numpy as np
from numba import njit

RATE = 0.05
MARGIN = 0.1
EPOCHS = 10


def scaling(inputs: np.ndarray, weights: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation, or 1 where it is constant."""
    mean = np.average(inputs, axis=0, weights=weights)
    spread = np.sqrt(np.average((inputs - mean) ** 2, axis=0, weights=weights))
    return mean, np.where(spread > 1e-12, spread, 1.0)


def scaled(inputs: np.ndarray, mean: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """The standardised inputs, and a last column of ones."""
    result = np.ones((len(inputs), inputs.shape[1] + 1))
    result[:, :-1] = (inputs - mean) / scale
    return result


def multipliers(signed: np.ndarray, rate: float) -> np.ndarray:
    return np.exp((rate * signed).clip(-2, 2))  # one odd sample must not multiply a weight without bound


@njit(cache=True, fastmath=True, nogil=True, error_model="numpy")
def train(signed: np.ndarray, factors: np.ndarray, order: np.ndarray, margin: float) -> np.ndarray:
    """The average weights after seeing the rows in `order`.

    `signed` is each sample times its class, +1 or -1, and `factors` are its multipliers. The weights
    are kept at a total of 1, so that the margin means the same throughout.
    """
    width = signed.shape[1]
    positive = np.full(width, 0.5 / width)
    negative = positive.copy()
    weights = np.zeros(width)
    total = np.zeros(width)
    unchanged = 0
    for row in order:
        score = 0.0
        for i in range(width):
            score += weights[i] * signed[row, i]
        if score <= margin:
            mass = 0.0
            for i in range(width):
                total[i] += unchanged * weights[i]
                positive[i] *= factors[row, i]
                negative[i] /= factors[row, i]
                mass += positive[i] + negative[i]
            for i in range(width):
                positive[i] /= mass
                negative[i] /= mass
                weights[i] = positive[i] - negative[i]
            unchanged = 0
        unchanged += 1
    return (total + unchanged * weights) / len(order)


@njit(cache=True, nogil=True)
def peel(
    signed: np.ndarray, factors: np.ndarray, order: np.ndarray, margin: float, rounds: int, drop: int
) -> tuple[np.ndarray, np.ndarray]:
    """Trains round after round, and blanks the strongest columns of `signed` and `factors` after each.

    Returns each round's weights, and the round after which each feature went, or `rounds` if it stayed.
    """
    features = signed.shape[1] - 1  # the last column is the constant
    weights = np.zeros((rounds, features + 1))
    last_round = np.full(features, rounds)
    for step in range(rounds):
        learned = train(signed, factors, order, margin)
        for i in range(features + 1):
            weights[step, i] = learned[i]
        for _ in range(drop):
            strongest, most = -1, 0.0
            for i in range(features):
                if last_round[i] == rounds and abs(learned[i]) > most:
                    strongest, most = i, abs(learned[i])
            if strongest >= 0:
                last_round[strongest] = step
                for row in range(len(signed)):
                    signed[row, strongest], factors[row, strongest] = 0.0, 1.0
    return weights, last_round
