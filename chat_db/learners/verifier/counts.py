"""Texts as the frequencies of their samples, and one family's features in several of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

SAMPLE_SIZE = 250
OWN_COMMONEST = 400


@dataclass(frozen=True)
class Text:
    """Samples in reading order. All texts have the same columns in each family."""

    frequencies: dict[str, sparse.csr_array]
    lengths: np.ndarray

    def __getitem__(self, rows: slice | np.ndarray) -> "Text":
        return Text({family: each[rows] for family, each in self.frequencies.items()}, self.lengths[rows])

    @property
    def length(self) -> int:
        return int(self.lengths.sum())

    def excerpt(self, length: int, place: float = 0.5) -> "Text":
        """About `length` words in a row: from the start at a place of 0, from the end at 1."""
        count = max(round(length / SAMPLE_SIZE), 1)
        start = int(max(len(self.lengths) - count, 0) * place)
        return self if count >= len(self.lengths) else self[start : start + count]


def joined(texts: list[Text]) -> Text:
    stacked = {
        family: sparse.vstack([each.frequencies[family] for each in texts], "csr")
        for family in texts[0].frequencies
    }
    return Text(stacked, np.concatenate([each.lengths for each in texts]))


class Counts:
    """A family's `top` features that are most evenly spread over the texts, in that order, then each text's commonest.

    Attributes:
        columns: Those features, as columns of the texts.
        samples: Per text, their occurrences in each sample.
        sizes: Per text, its number of samples.
    """

    def __init__(self, texts: list[Text], family: str, top: int) -> None:
        own = [text.frequencies[family] for text in texts]
        self.sizes = np.array([each.shape[0] for each in own])
        spread, kept = np.zeros(own[0].shape[1]), np.zeros(own[0].shape[1], bool)
        for each, size in zip(own, self.sizes, strict=True):
            present, times = np.unique(each.indices, return_counts=True)
            spread[present] += np.sqrt(times / size)
            kept[present[np.argsort(-times, kind="stable")[:OWN_COMMONEST]]] = True
        order = np.flatnonzero(spread)
        order = order[np.argsort(-spread[order].round(9), kind="stable")]
        self.columns = order[(np.arange(len(order)) < top) | kept[order]]
        chosen = sparse.vstack(own, "csr")[:, self.columns] * SAMPLE_SIZE
        self.samples = [
            chosen[end - size : end] for size, end in zip(self.sizes, self.sizes.cumsum(), strict=True)
        ]

    @cached_property
    def rates(self) -> np.ndarray:
        """Per text, occurrences in a sample."""
        return self._means(1)

    @cached_property
    def presence(self) -> np.ndarray:
        """Per text, the share of samples that have the feature."""
        return self._means(0)

    @cached_property
    def levels(self) -> np.ndarray:
        """Mean square roots: a burst of one word counts for little, and a text's length brings no bias."""
        return self._means(0.5)

    @cached_property
    def variances(self) -> np.ndarray:
        """Of those square roots, from sample to sample."""
        return (self.rates - self.levels**2) * (self.sizes / np.maximum(self.sizes - 1, 1))[:, None]

    def _means(self, power: float) -> np.ndarray:
        sums = [np.bincount(each.indices, each.data**power, len(self.columns)) for each in self.samples]
        return np.array(sums) / self.sizes[:, None]
