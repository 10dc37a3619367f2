"""Texts as the frequencies of their samples."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

SAMPLE_SIZE = 250
STYLE_FAMILIES = ["non-content-words", "non-content-pairs"]
FAMILIES = [*STYLE_FAMILIES, "content-words"]  # the last tells the subject


@dataclass(frozen=True, eq=False)
class Usage:
    """How a text uses each feature.

    Attributes:
        levels: The mean square root of its occurrences in a sample. A burst of one word counts for little in it, and
            the text's length brings no bias.
        rates: Its mean occurrences in a sample.
        length: The text's, in words.
    """

    levels: np.ndarray
    rates: np.ndarray
    length: int

    @classmethod
    def pooled(cls, several: list["Usage"]) -> "Usage":
        lengths = np.array([each.length for each in several])
        shares = (lengths / max(lengths.sum(), 1)).astype(np.float32)
        levels, rates = [each.levels for each in several], [each.rates for each in several]
        return cls(shares @ levels, shares @ rates, int(lengths.sum()))

    @property
    def samples(self) -> float:
        return max(self.length, 1) / SAMPLE_SIZE

    @cached_property
    def variances(self) -> np.ndarray:
        """Of the square roots, from sample to sample."""
        return np.maximum(self.rates - self.levels**2, 0) * (self.samples / max(self.samples - 1, 1))


@dataclass(frozen=True, eq=False)
class Text:
    """Samples in reading order, by features."""

    frequencies: sparse.csr_array
    lengths: np.ndarray

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, rows: slice | np.ndarray) -> "Text":
        return Text(self.frequencies[rows], self.lengths[rows])

    @property
    def length(self) -> int:
        return int(self.lengths.sum())

    @cached_property
    def usage(self) -> Usage:
        columns, width = self.frequencies.indices, self.frequencies.shape[1]
        occurrences, samples = self.frequencies.data * SAMPLE_SIZE, max(len(self), 1)
        levels = np.bincount(columns, np.sqrt(occurrences), width) / samples
        rates = np.bincount(columns, occurrences, width) / samples
        return Usage(levels.astype(np.float32), rates.astype(np.float32), self.length)

    def excerpt(self, length: float, place: float = 0.5) -> "Text":
        """About `length` words in a row: from the start at a place of 0, from the end at 1."""
        count = max(round(length / SAMPLE_SIZE), 1)
        if count >= len(self):
            return self
        start = int((len(self) - count) * place)
        return self[start : start + count]


def joined(texts: list[Text]) -> Text:
    frequencies = sparse.vstack([each.frequencies for each in texts], "csr")
    return Text(frequencies, np.concatenate([each.lengths for each in texts]))


class Selection:
    """Turns texts whose columns are some features into texts whose columns are others. A missing one is all zeros."""

    def __init__(self, given: pl.DataFrame, wanted: pl.DataFrame) -> None:
        both = given.with_row_index("row").join(wanted.with_row_index("column"), on=["family", "feature"])
        places = both["row"].to_numpy(), both["column"].to_numpy()
        self._matrix = sparse.csr_array((np.ones(len(both), np.float32), places), (len(given), len(wanted)))

    def __call__(self, text: Text) -> Text:
        return Text(text.frequencies @ self._matrix, text.lengths)
