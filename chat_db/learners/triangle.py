"""Where one work falls between two others."""

from dataclasses import dataclass

import numpy as np

from chat_db.learners.data import Data
from chat_db.learners.models import Model
from chat_db.learners.novelty import Neighbourhood
from chat_db.learners.validation import splits

NEGLIGIBLE = 0.02  # a distance like that of two books by one hand; a triangle so small has no shape


@dataclass(frozen=True)
class Vote:
    """A pair's models on the pair's own held-out samples and on a third work. Positive is the second work."""

    held_out: np.ndarray
    third: np.ndarray  # the mean over the models
    position: float  # of the third work's mean: 0 at the first work's held-out mean, 1 at the second's
    weights: np.ndarray  # per column of the data


def vote(
    pair: Data, y: np.ndarray, folds: np.ndarray, third: Data, top: int, repeats: int, seed: int
) -> Vote:
    """Each model learns from equally many samples of the two works, so that size cannot tilt it."""
    random = np.random.default_rng(seed)
    held_out, outside = np.zeros(len(y)), np.zeros(third.counts.shape[0])
    weights = np.zeros(len(pair.families))
    parts = splits(folds)
    for train, test in parts:
        sides = [train[y[train] == side] for side in (0, 1)]
        for _ in range(repeats):
            rows = np.concatenate(
                [random.choice(side, min(map(len, sides)), replace=False) for side in sides]
            )
            model = Model("winnow", top, int(random.integers(2**31))).fit(pair[rows], y[rows])
            held_out[test] += model.scores(pair[test])[:, 1] / repeats
            outside += model.scores(third)[:, 1] / repeats / len(parts)
            weights[model.columns_] += model.weights()[1] / repeats / len(parts)
    first, second = held_out[y == 0].mean(), held_out[y == 1].mean()
    position = (outside.mean() - first) / (second - first) if second > first else float("nan")
    return Vote(held_out, outside, float(position), weights)


def angles(works: list[np.ndarray]) -> np.ndarray:
    """The angle in degrees at each of three works, given as Neighbourhood takes them.

    Three unrelated works make about 60 each, and a work on the line between the others makes 180. The votes
    alone cannot tell these apart: the ends of a triangle's longest side always vote for its third corner.
    """
    if not works[0].shape[1]:
        return np.full(3, 60.0)
    squares = np.maximum(Neighbourhood(works, np.arange(3)).distances, 0) + NEGLIGIBLE
    sides = np.array([squares[1, 2], squares[0, 2], squares[0, 1]])  # opposite each work
    cosines = (sides.sum() - 2 * sides) / (2 * np.sqrt(sides.prod() / sides))
    return np.degrees(np.arccos(cosines.clip(-1, 1)))
