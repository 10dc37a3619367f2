"""Samples by features, and the choice of a vocabulary from them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class Data:
    """Samples by features. `families` has a number for each column's kind of feature."""

    counts: sparse.csr_array
    frequencies: sparse.csr_array
    families: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Data":
        return Data(self.counts[rows], self.frequencies[rows], self.families)


def commonest(data: Data, weights: np.ndarray, top: int) -> np.ndarray:
    """The `top` columns of each family that the most samples have, with samples weighted as given."""
    spread = weights @ (data.counts > 0) + 1e-6 * (weights @ data.frequencies)
    chosen = []
    for family in np.unique(data.families):
        columns = np.flatnonzero((data.families == family) & (spread > 0))
        chosen.append(columns[np.argsort(-spread[columns], kind="stable")[:top]])
    return np.sort(np.concatenate(chosen)) if chosen else np.array([], int)
