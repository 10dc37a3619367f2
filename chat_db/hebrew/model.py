"""The learned root finder: a linear model that scores every reading of a word."""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from chat_db.hebrew.features import cut_features, root_features
from chat_db.hebrew.letters import Ints
from chat_db.hebrew.readings import Grammar, Readings
from chat_db.hebrew.wordlists import DATA

WEIGHTS = DATA / "stems.npz"


@dataclass(frozen=True)
class Model:
    """Weights are whole numbers, so that every machine adds them up alike."""

    grammar: Grammar
    weights: NDArray[np.int8]

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez_compressed(file, weights=self.weights, **vars(self.grammar))

    @classmethod
    def load(cls, path: Path) -> "Model":
        with np.load(path) as arrays:
            return cls(Grammar(*(arrays[each.name] for each in fields(Grammar))), arrays["weights"])

    def scores(self, readings: Readings) -> Ints:
        """The sum of the weights of each reading's features."""
        scores = np.zeros(len(readings.word), np.int16)
        for _, places in cut_features(readings):
            scores += self.weights.take(places)
        scores = scores[readings.cut]
        for _, places in root_features(readings):
            scores += self.weights.take(places)
        return scores.astype(np.int64)


@cache
def shipped() -> Model:
    """The model that comes with the package, read on first use."""
    return Model.load(WEIGHTS)
