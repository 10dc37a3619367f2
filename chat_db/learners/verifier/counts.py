"""Texts as the frequencies of their samples."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

SAMPLE_SIZE = 250
FUNCTION_WORDS, WORDS, PAIRS, TOPICS = (
    "function-words",
    "non-content-words",
    "non-content-pairs",
    "content-words",
)
FAMILIES = [FUNCTION_WORDS, WORDS, PAIRS, TOPICS]


@dataclass(frozen=True)
class Usage:
    """How a text uses some features.

    A level is the mean square root of the occurrences in a sample: a burst of one word counts for little in it,
    and the text's length brings no bias.
    """

    columns: np.ndarray
    levels: np.ndarray
    rates: np.ndarray  # occurrences in a sample
    variances: np.ndarray  # of the square roots, from sample to sample

    @classmethod
    def of(cls, frequencies: sparse.csr_array) -> "Usage":
        columns, places = np.unique(frequencies.indices, return_inverse=True)
        counts, samples = frequencies.data * SAMPLE_SIZE, max(frequencies.shape[0], 1)
        levels, rates = (np.bincount(places, each, len(columns)) / samples for each in (counts**0.5, counts))
        return cls(columns, levels, rates, np.maximum(rates - levels**2, 0) * samples / max(samples - 1, 1))

    def at(self, columns: np.ndarray) -> "Usage":
        """With zeros for those that the text lacks."""
        places = np.searchsorted(self.columns, columns)
        found = np.flatnonzero(places < len(self.columns))
        found = found[self.columns[places[found]] == columns[found]]
        figures = np.zeros((3, len(columns)))
        figures[:, found] = [each[places[found]] for each in (self.levels, self.rates, self.variances)]
        return Usage(columns, *figures)


@dataclass(frozen=True, eq=False)
class Text:
    """Samples in reading order. All texts have the same columns in each family."""

    frequencies: dict[str, sparse.csr_array]
    lengths: np.ndarray

    def __getitem__(self, rows: slice | np.ndarray) -> "Text":
        return Text({family: each[rows] for family, each in self.frequencies.items()}, self.lengths[rows])

    @cached_property
    def length(self) -> int:
        return int(self.lengths.sum())

    @property
    def samples(self) -> float:
        return self.length / SAMPLE_SIZE

    @cached_property
    def usage(self) -> dict[str, Usage]:
        return {family: Usage.of(each) for family, each in self.frequencies.items()}

    @cached_property
    def commonest_phrases(self) -> np.ndarray:
        pairs = self.usage[PAIRS]
        return pairs.columns[np.argsort(-pairs.levels, kind="stable")[:200]]

    @cached_property
    def halves(self) -> tuple["Text", "Text"]:
        return self[: len(self.lengths) // 2], self[len(self.lengths) // 2 :]

    def excerpt(self, length: int, place: float = 0.5) -> "Text":
        """About `length` words in a row: from the start at a place of 0, from the end at 1."""
        count = max(round(length / SAMPLE_SIZE), 1)
        start = int(max(len(self.lengths) - count, 0) * place)
        return self if count >= len(self.lengths) else self[start : start + count]


def joined(texts: list[Text], length: int) -> Text:
    """Several texts as one, each thinned alike to about `length` words in all."""
    if len(texts) == 1:
        return texts[0]
    stacked = {
        family: sparse.vstack([each.frequencies[family] for each in texts], "csr")
        for family in texts[0].frequencies
    }
    whole = Text(stacked, np.concatenate([each.lengths for each in texts]))
    kept = round(len(whole.lengths) * min(1, length / max(whole.length, 1)))
    return whole[np.arange(kept) * len(whole.lengths) // max(kept, 1)]
