"""Measures of how alike two texts are. Each gives a matrix over all the texts; higher is more alike."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from chat_db.learners.verifier.counts import Counts

MAX_GAP = 0.5  # of one feature, so that a few planted or avoided words cannot decide
IMPOSTOR_ROUNDS = 100
GENRES = 0.65  # directions damped, per square root of the cohort's size: 2 of 10 texts, 4 of 40
MAX_GENRES = 4


@dataclass(frozen=True)
class Cohort:
    """The texts that a likeness is measured against."""

    weights: np.ndarray  # texts in one style share a weight of 1
    copies: np.ndarray

    @cached_property
    def others(self) -> np.ndarray:
        """Per text, the shares of the other texts in its cohort."""
        weights = self.weights * ~self.copies
        return weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-12)

    def standardised(self, values: np.ndarray) -> np.ndarray:
        centred = values - np.average(values, axis=0, weights=self.weights)
        return centred / (np.sqrt(np.average(centred**2, axis=0, weights=self.weights)) + 1e-9)

    def normalised(self, likeness: np.ndarray) -> np.ndarray:
        """By how many standard deviations each of two texts is closer to the other than to the cohort."""
        centred = likeness - (self.others * likeness).sum(axis=1, keepdims=True)
        scores = centred / (np.sqrt((self.others * centred**2).sum(axis=1, keepdims=True)) + 1e-9)
        return (scores + scores.T) / 2

    def profiles(self, levels: np.ndarray) -> np.ndarray:
        """Bounded z-scores, with the few main directions of the cohort, which are its genres, damped."""
        scores = np.tanh(self.standardised(levels))
        weighted = scores * np.sqrt(self.weights)[:, None]
        squares, mixes = np.linalg.eigh(weighted @ weighted.T)
        sizes, mixes = np.sqrt(np.maximum(squares[::-1], 1e-12)), mixes[:, ::-1]
        damped = int(np.clip(round(GENRES * np.sqrt(self.weights.sum())), 1, MAX_GENRES))
        directions = mixes[:, :damped].T @ weighted / sizes[:damped, None]
        excess = 1 - sizes[damped] / sizes[:damped]  # each is shrunk to the size of the next largest
        return scores - (scores @ directions.T * excess) @ directions


def cosines(profiles: np.ndarray) -> np.ndarray:
    units = profiles / (np.linalg.norm(profiles, axis=1, keepdims=True) + 1e-12)
    return units @ units.T


def burrows(scores: np.ndarray) -> np.ndarray:
    """Burrows' Delta: a distance."""
    return cdist(scores, scores, "cityblock") / max(scores.shape[1], 1)


def impostor_wins(profiles: np.ndarray, cohort: Cohort, random: np.random.Generator) -> np.ndarray:
    """How often, on a random half of the features, two texts are closer than a random few impostors are."""
    count = len(profiles)
    drawn = min(count, 2 + round(np.sqrt(cohort.weights.sum())))
    wins = np.zeros((count, count))
    for _ in range(IMPOSTOR_ROUNDS):
        likeness = cosines(profiles[:, random.random(profiles.shape[1]) < 0.5])
        rivals = random.choice(count, drawn, replace=False, p=cohort.weights / cohort.weights.sum())
        involved = cohort.copies[:, None, rivals] | cohort.copies[None, :, rivals]
        wins += likeness > np.where(involved, -np.inf, likeness[:, None, rivals]).max(axis=2)
    return (wins + wins.T) / (2 * IMPOSTOR_ROUNDS)


def gaps(counts: Counts, first: int, second: int, top: int) -> tuple[np.ndarray, np.ndarray]:
    """The commonest features of two texts, and how far the texts differ in each. It needs no third text.

    A gap is the squared difference beyond chance, in units of the variance within the texts.
    """
    pair = np.array([first, second])
    presence = counts.presence[pair].sum(axis=0)
    columns = np.flatnonzero(presence)
    if len(columns) > top:
        columns = columns[presence[columns] >= np.partition(presence[columns], -top)[-top]]
    levels, variances = counts.levels[np.ix_(pair, columns)], counts.variances[np.ix_(pair, columns)]
    chance = (variances / counts.sizes[pair, None]).sum(axis=0)
    return columns, ((levels[0] - levels[1]) ** 2 - chance) / (variances.mean(axis=0) + 1e-6)


def mean_gap(counts: Counts, first: int, second: int, top: int) -> float:
    found = gaps(counts, first, second, top)[1]
    return float(np.minimum(found, MAX_GAP).mean()) if len(found) else np.nan
