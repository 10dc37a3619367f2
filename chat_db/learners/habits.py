"""Naive Bayes for scribes: over forms, or over the choices that a scribe makes among a word's spellings."""

from typing import Self

import numpy as np
from scipy.special import log_softmax, logsumexp

from chat_db.learners.validation import assign_folds, probabilities, splits

SMOOTHING = [1.0, 0.3, 0.1]
WORD_PRIOR = 10  # times the smoothing: how many occurrences the other scribes' habit counts for
STRETCHES = 3


def _scores(inputs: np.ndarray, log_rates: np.ndarray) -> np.ndarray:
    return log_softmax(logsumexp(log_rates @ inputs.T, axis=1).T, axis=1)


class HabitBayes:
    """Multinomial Naive Bayes with even priors, with one distribution for each group of columns.

    With a single group that is the usual model. With a group per word, a text's subject drops out, only the
    choice among spellings counts, and a scribe who seldom wrote a word is taken to spell it as the others do.
    Counts enter as logarithms, since a scribe who repeats a spelling does not choose it anew each time.
    Habits and hands change along a manuscript, so a class is a mixture of its stretches, and its samples must
    come in reading order. The smoothing is chosen by cross-validation inside the training samples.
    """

    def __init__(self, groups: np.ndarray, seed: int = 0) -> None:
        self.groups = groups
        self.seed = seed

    def fit(self, counts: np.ndarray, y: np.ndarray, passages: np.ndarray) -> Self:
        inputs = np.log1p(counts)
        inner = splits(assign_folds(y, passages, self.seed))
        inner = [(train, test) for train, test in inner if len(set(y[train])) == len(set(y))]

        def loss(smoothing: float) -> float:
            scores = np.zeros((len(y), y.max() + 1))
            for train, test in inner:
                scores[test] = _scores(inputs[test], self._log_rates(inputs[train], y[train], smoothing))
            return -float(np.log(probabilities(scores, scores, y)[np.arange(len(y)), y]).sum())

        self.stretches_ = self._log_rates(inputs, y, min(SMOOTHING, key=loss))
        self.log_rates_ = logsumexp(self.stretches_, axis=1) - np.log(STRETCHES)
        return self

    def _shares(self, totals: np.ndarray) -> np.ndarray:
        return totals / np.bincount(self.groups, totals)[self.groups]

    def _log_rates(self, inputs: np.ndarray, y: np.ndarray, smoothing: float) -> np.ndarray:
        """By class, stretch and column. A stretch's own counts weigh as much as those of the whole class."""
        prior = WORD_PRIOR * self._shares(inputs.sum(axis=0) + 0.1) if self.groups.any() else 1.0
        rates = []
        for label in range(y.max() + 1):
            own = inputs[y == label]
            blends = [
                (own.sum(axis=0) + STRETCHES * part.sum(axis=0)) / 2
                for part in np.array_split(own, STRETCHES)
            ]
            rates.append([self._shares(blend + smoothing * prior) for blend in blends])
        return np.log(rates)

    def scores(self, counts: np.ndarray) -> np.ndarray:
        return _scores(np.log1p(counts), self.stretches_)

    def misfit(self, counts: np.ndarray) -> np.ndarray:
        """How surprising each sample's spellings are, on average, to the class that fits it best."""
        inputs = np.log1p(counts)
        return -(inputs @ self.log_rates_.T).max(axis=1) / np.maximum(inputs.sum(axis=1), 1e-12)

    def evidence(self, counts: np.ndarray, label: int, rival: int) -> np.ndarray:
        """How much each column of one sample speaks for a class against another."""
        return np.log1p(counts) * (self.log_rates_[label] - self.log_rates_[rival])

    def weights(self) -> np.ndarray:
        """Per class, how much more it uses each column than any other class does, as a log ratio."""
        rates = self.log_rates_
        return np.array(
            [row - np.delete(rates, label, axis=0).max(axis=0) for label, row in enumerate(rates)]
        )
