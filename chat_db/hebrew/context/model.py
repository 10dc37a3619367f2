"""The learned reader of abbreviations: for each one, a linear model over its readings."""

from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from chat_db.hebrew.context.features import Hashes, Indexes
from chat_db.hebrew.wordlists import DATA

WEIGHTS = DATA / "abbreviations.npz"
UNLISTED = "unlisted"  # the reading that stands for all those that the list lacks
STEPS = 16  # a score that is so much higher is twice as likely
CERTAINTY = 93  # per cent; the least at which 95% of the expansions are right in the development works
_BUCKET_BITS = 12  # features that differ only in so many last bits share a bucket
_ODDS = np.array([int(2 ** (16 - below / STEPS) + 0.5) for below in range(18 * STEPS)])


@dataclass(frozen=True)
class Model:
    """Weights are whole numbers, so that every machine adds them up alike."""

    abbreviations: NDArray[np.str_]
    readings: NDArray[np.str_]  # one row per abbreviation, filled up with empty ones
    biases: NDArray[np.int16]  # likewise
    features: Hashes
    weights: NDArray[np.int8]  # one row per place in a row of readings, one column per feature

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez_compressed(file, **{each.name: getattr(self, each.name) for each in fields(self)})

    @classmethod
    def load(cls, path: Path) -> "Model":
        with np.load(path) as arrays:
            return cls(*(arrays[each.name] for each in fields(cls)))

    @cached_property
    def _index(self) -> tuple[Hashes, Indexes, NDArray[np.int8]]:
        """The features in order, where each bucket of them begins, and their weights. The last is any unknown one."""
        order = np.argsort(self.features)
        known = np.append(self.features[order], np.uint32(2**32 - 1))
        sizes = np.bincount(known >> _BUCKET_BITS)
        rows = np.pad(self.weights.T.take(order, axis=0), ((0, 1), (0, 0)))
        return known, (sizes.cumsum() - sizes).astype(np.int32), np.ascontiguousarray(rows)

    def _weights_of(self, features: Hashes) -> NDArray[np.int8]:
        """A binary search would take several times as long."""
        known, starts, rows = self._index
        places = starts.take(features >> _BUCKET_BITS)
        early = np.flatnonzero(known.take(places) < features)
        while len(early):
            places[early] += 1
            early = early[known.take(places[early]) < features[early]]
        return rows.take(np.where(known.take(places) == features, places, -1), axis=0)

    def odds(self, entries: Indexes, features: Hashes) -> NDArray[np.int64]:
        """For each token, whose abbreviation is given by its index, how likely each reading is beside the others."""
        scores = self.biases[entries]
        for each in features if len(entries) else ():
            scores += self._weights_of(each)
        below = scores.max(axis=1, keepdims=True) - scores
        return _ODDS.take(below, mode="clip")


@cache
def shipped() -> Model:
    """The model that comes with the package, read on first use."""
    return Model.load(WEIGHTS)
