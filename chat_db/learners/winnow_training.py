"""Balanced Winnow's training, for many problems at once. The estimator and unmasking share it."""

import numpy as np

RATE = 0.05
MARGIN = 0.1
EPOCHS = 10
BATCH = 16  # samples that are judged between two updates
MAX_EXPONENT = 30  # so that no weight overflows where the classes cannot be parted


def standardise(inputs: np.ndarray, mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """The z-scores, and after them a constant input of 1."""
    scores = (inputs - mean) / np.where(variance > 1e-24, np.sqrt(variance), 1)
    return np.concatenate([scores, np.ones_like(scores[..., :1])], axis=-1)


def train(
    inputs: np.ndarray, signs: np.ndarray, rate: float = RATE, margin: float = MARGIN, epochs: int = EPOCHS
) -> np.ndarray:
    """Each problem's weights, averaged over the training.

    `inputs` is problems by samples by features, or has one problem that stands for all. `signs` is problems by
    samples: +1 or -1 for the class. A mistake multiplies a feature's positive weight by exp(rate * sign * input)
    and divides its negative weight by the same. All weights add up to 1, so the margin keeps its meaning.
    """
    exponents = np.zeros((len(signs), inputs.shape[2]), inputs.dtype)
    weights, total = exponents.copy(), exponents.copy()
    signs = signs.astype(inputs.dtype)
    starts = range(0, signs.shape[1], BATCH)
    for start in [*starts] * epochs:
        batch, truth = inputs[:, start : start + BATCH], signs[:, start : start + BATCH]
        mistaken = np.matvec(batch, weights) * truth <= margin
        exponents += np.vecmat(rate * truth * mistaken, batch)
        positive = np.exp(exponents.clip(-MAX_EXPONENT, MAX_EXPONENT, out=exponents))
        negative = 1 / positive
        weights = (positive - negative) / (positive + negative).sum(axis=1, keepdims=True)
        total += weights
    return total / (epochs * len(starts))
