"""How often each two copies really differ, and the unrooted tree that accounts for that."""

from collections import Counter
from itertools import combinations

import numpy as np

from chat_db.learners.distances import DRAWS

BLOCK = 20  # places that are drawn together, since one slip may span several

Branches = dict[frozenset[int], float]  # the copies on the side without copy 0, and the branch's length


def tallies(variants: np.ndarray, has_word: np.ndarray, moved: np.ndarray) -> np.ndarray:
    """For each two copies and block of places: the places compared, those that differ, and the separate variants.

    Differing places in a row are one variant, and a transposition counts only where its words stand.
    """
    count, blocks = len(variants), -(-variants.shape[1] // BLOCK)
    found = np.zeros((3, count, count, blocks))
    for pair in map(list, combinations(range(count), 2)):
        places = np.flatnonzero((variants[pair] > 0).all(axis=0) & has_word[pair].any(axis=0))
        differs = variants[pair[0], places] != variants[pair[1], places]
        counts = differs & ~(moved[pair] & ~has_word[pair])[:, places].any(axis=0)
        starts = counts & (np.diff(counts.astype(int), prepend=0) > 0)
        own = [np.bincount(places // BLOCK, each, blocks) for each in (None, differs, starts)]
        found[:, pair[0], pair[1]] = found[:, pair[1], pair[0]] = own
    return found


def neighbour_joining(apart: np.ndarray) -> Branches:
    """Saitou and Nei (1987). An inner branch of no length is none."""
    everyone = frozenset(range(len(apart)))
    sides, lengths = [frozenset([each]) for each in range(len(apart))], {}
    while len(sides) > 2:
        sums = apart.sum(axis=1) / (len(sides) - 2)
        criterion = apart - sums - sums[:, None] + np.diag(np.full(len(sides), np.inf))
        one, other = divmod(int(criterion.argmin()), len(sides))
        lengths[sides[one]] = (apart[one, other] + sums[one] - sums[other]) / 2
        lengths[sides[other]] = apart[one, other] - lengths[sides[one]]
        rest = [each for each in range(len(sides)) if each not in (one, other)]
        joined = (apart[one, rest] + apart[other, rest] - apart[one, other]) / 2
        apart = np.block([[apart[np.ix_(rest, rest)], joined[:, None]], [joined, 0]])
        sides = [*(sides[each] for each in rest), sides[one] | sides[other]]
    lengths[sides[0]] = apart[0, 1]
    return {
        everyone - side if 0 in side else side: max(float(length), 0)
        for side, length in lengths.items()
        if length > 1e-12 or len(side) == 1
    }


def supported_tree(counted: np.ndarray, seed: int) -> dict[frozenset[int], tuple[float, float]]:
    """Each branch's length in variants a place, and the share of trees that have it when the blocks are drawn anew."""
    places, _, variants = counted
    apart, blocks = variants.sum(axis=2) / np.maximum(places.sum(axis=2), 1), places.shape[2]
    random, found = np.random.default_rng(seed), Counter[frozenset[int]]()
    for _ in range(DRAWS):
        drawn = np.bincount(random.integers(blocks, size=blocks), minlength=blocks)
        compared = places @ drawn
        found.update(
            list(neighbour_joining(np.divide(variants @ drawn, compared, apart.copy(), where=compared > 0)))
        )
    return {side: (length, found[side] / DRAWS) for side, length in neighbour_joining(apart).items()}
