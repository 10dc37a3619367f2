"""Samples by features, and the choice of a vocabulary from them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

UNEVEN = 1.3  # one class's samples are this many times as long as another's


@dataclass(frozen=True)
class Data:
    """Samples by features. `families` has a number for each column's kind, `lengths` each row's words."""

    counts: sparse.csr_array
    frequencies: sparse.csr_array
    families: np.ndarray
    lengths: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Data":
        return Data(self.counts[rows], self.frequencies[rows], self.families, self.lengths[rows])


def evened(data: Data, y: np.ndarray) -> tuple[Data, np.ndarray]:
    """Joins neighbouring samples of the classes that have short ones, so that length tells nothing."""
    typical = np.array([np.median(data.lengths[y == label]) for label in range(y.max() + 1)])
    groups = np.arange(len(y))
    for label in np.flatnonzero(typical * UNEVEN < typical.max()):
        rows = np.flatnonzero(y == label)
        lengths = data.lengths[rows]
        count = max(round(lengths.sum() / typical.max()), 2)
        groups[rows] = rows[
            ((lengths.cumsum() - lengths / 2) * count // lengths.sum()).astype(int).clip(max=len(rows) - 1)
        ]
    firsts, groups = np.unique(groups, return_inverse=True)
    join = sparse.csr_array((np.ones(len(y)), (groups, np.arange(len(y)))))
    lengths = join @ data.lengths
    shares = sparse.csr_array(join * (data.lengths / lengths[groups]))
    return Data(join @ data.counts, shares @ data.frequencies, data.families, lengths), y[firsts]


def commonest(data: Data, weights: np.ndarray, top: int, among: np.ndarray | bool = True) -> np.ndarray:
    """The `top` columns of each family that the most samples have, with samples weighted as given."""
    spread = weights @ (data.counts > 0) + 1e-6 * (weights @ data.frequencies)
    chosen = []
    for family in np.unique(data.families):
        columns = np.flatnonzero((data.families == family) & (spread > 0) & among)
        chosen.append(columns[np.argsort(-spread[columns], kind="stable")[:top]])
    return np.sort(np.concatenate(chosen)) if chosen else np.array([], int)
