"""A scribe as the choices that he makes among spellings, and the test of whether a leaf is by a known scribe at all."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import gammaln, logsumexp

SECTIONS = 3  # usage and scribes change along a manuscript
# How many occurrences each belief is worth
STEADIEST = 25  # a known scribe's habit, however often it was seen
USUAL = 1  # the other scribes' usage, for a known scribe and for an unknown one
ONE_SCRIBE = 3  # one scribe's share in that usage
UNSEEN = 0.3  # that any spelling can occur

HABIT = 3  # samples that must have a spelling before it is said to mark a scribe
PASSING, FAILING = 0.21, 0.01  # shares of a witness's own held-out passages that fit it less well than a leaf


class ScribalHabits:
    """A Dirichlet-multinomial for each choice: a text's subject drops out, and a repeated spelling counts less.

    `options` adds the columns of the counts up into options, and `choices` says which of those compete.
    A witness is a mixture of its sections, so its samples must come in reading order.

    Attributes:
        weights_: Per witness, how much more it takes each option than any other does, as a log ratio, times the
            logarithm of the number of his samples that have it. So a habit outweighs what he wrote once or twice.
    """

    def __init__(self, options: sparse.csr_array, choices: np.ndarray) -> None:
        self.options, self.choices = options, choices
        self._members = sparse.csr_array((np.ones(len(choices)), (np.arange(len(choices)), choices)))

    def _totals(self, counts: np.ndarray) -> np.ndarray:
        """For each option, the count of its whole choice."""
        return (counts.reshape(-1, len(self.choices)) @ self._members)[:, self.choices].reshape(counts.shape)

    def fit(self, X: sparse.csr_array, y: np.ndarray) -> Self:
        self.classes_ = np.unique(y)
        taken = X @ self.options
        parts = [np.array_split(np.flatnonzero(y == label), SECTIONS) for label in self.classes_]
        sections = np.array([[taken[rows].sum(axis=0) for rows in own] for own in parts])
        whole = sections.sum(axis=1)
        usage = (ONE_SCRIBE * whole / (self._totals(whole) + ONE_SCRIBE)).sum(axis=0)
        usage += UNSEEN / self._totals(np.ones(len(self.choices)))
        self._unknown = USUAL * usage / self._totals(usage)
        self._seen = whole.any(axis=0)
        believed = (np.sqrt(SECTIONS) * sections + whole[:, None]) / 2 + self._unknown
        self._known = believed / (1 + self._totals(believed) / STEADIEST)
        self._log_rates = logs = np.log((whole + self._unknown) / self._totals(whole + self._unknown))
        rivals = [np.delete(logs, code, axis=0).max(axis=0, initial=-1e9) for code in range(len(logs))]
        texts = np.array([(taken[y == label] > 0).sum(axis=0) for label in self.classes_])
        self.weights_ = (logs - rivals) * np.log(np.maximum(texts, 1)) * (texts >= HABIT)
        return self

    def _taken(self, X: sparse.csr_array) -> sparse.csr_array:
        return sparse.csr_array((X @ self.options) * self._seen)

    def _log_likelihoods(self, taken: sparse.csr_array, belief: np.ndarray) -> np.ndarray:
        def rising(counts: sparse.csr_array, start: np.ndarray) -> np.ndarray:
            cells = counts.tocoo()
            logs = gammaln(cells.data + start[cells.col]) - gammaln(start[cells.col])
            return np.bincount(cells.row, logs, counts.shape[0])

        return rising(taken, belief) - rising(taken @ self._members, belief @ self._members)

    def scores(self, X: sparse.csr_array) -> np.ndarray:
        """The log likelihood of each witness, over that of an unknown scribe."""
        taken = self._taken(X)
        known = [[self._log_likelihoods(taken, section) for section in own] for own in self._known]
        return (logsumexp(known, axis=1) - np.log(SECTIONS) - self._log_likelihoods(taken, self._unknown)).T

    def occasions(self, X: sparse.csr_array) -> np.ndarray:
        """How many of the choices each sample meets."""
        return (self._taken(X) @ self._members > 0).sum(axis=1)

    def evidence(self, X: sparse.csr_array, label: int, rival: int) -> np.ndarray:
        """Roughly, how much each option of each sample speaks for a witness against another."""
        return np.log1p(self._taken(X).toarray()) * (self._log_rates[label] - self._log_rates[rival])


@dataclass(frozen=True)
class Leaves:
    """Some samples under a model that has not seen them."""

    scores: np.ndarray
    occasions: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Leaves":
        return Leaves(self.scores[rows], self.occasions[rows])

    @property
    def nearest(self) -> np.ndarray:
        return self.scores.argmax(axis=1)

    @property
    def leads(self) -> np.ndarray:
        """The nearest witness's lead for each occasion: over an unknown scribe, and over the next witness."""
        second, first = np.sort(self.scores, axis=1)[:, -2:].T
        return np.column_stack([first, first - second]) / np.maximum(self.occasions, 1)[:, None]


class Fit:
    """Some witness is always nearest. A leaf of his own leads for him as far as his held-out passages do."""

    def __init__(self, held_out: Leaves, y: np.ndarray) -> None:
        own = held_out[held_out.nearest == y]
        usual = [own.leads[own.nearest == label] for label in range(held_out.scores.shape[1])]
        self._usual = np.array(
            [np.median(each, axis=0) if len(each) else [np.inf] * 2 for each in usual]
        ).clip(1e-3)
        fits = self._fits(own) if len(own.scores) else np.ones(1)
        self._failing, self._passing = np.quantile(fits, [FAILING, PASSING])
        self._deviation, self._occasions = fits.std(), np.quantile(held_out.occasions, PASSING)

    def _fits(self, leaves: Leaves) -> np.ndarray:
        return (leaves.leads / self._usual[leaves.nearest]).clip(-1, 1.5) @ [2 / 3, 1 / 3]

    def _luck(self, leaves: Leaves) -> np.ndarray:
        """How much further chance moves the fit of a leaf that is shorter than those passages."""
        return self._deviation * np.maximum(np.sqrt(self._occasions / np.maximum(leaves.occasions, 1)) - 1, 0)

    def surely(self, leaves: Leaves) -> np.ndarray:
        """Each leaf's fit less its luck; the lowest there is if an unknown scribe is likelier."""
        return np.where(leaves.scores.max(axis=1) > 0, self._fits(leaves) - self._luck(leaves), -1)

    def passes(self, leaves: Leaves, strangers: float = np.inf) -> np.ndarray:
        """It need not fit as his own passages do, if it fits better than those of other manuscripts seem to."""
        return self.surely(leaves) > min(self._passing, max(strangers, 0))

    def fails(self, leaves: Leaves) -> np.ndarray:
        return (self._fits(leaves) < self._failing - self._luck(leaves)) & (leaves.scores.max(axis=1) < 0)
