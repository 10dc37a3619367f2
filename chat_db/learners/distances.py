"""Distances between works from their commonest features, and their tree and map."""

from collections import Counter

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

DRAWS = 200
FIRM = 0.7  # the support from which a branch is usually trusted


def commonest(frequencies: sparse.csr_array, count: int, culling: float) -> np.ndarray:
    """The columns with the highest mean frequency, of those that at least a share `culling` of the rows has."""
    spread = (frequencies > 0).mean(axis=0)
    order = np.argsort(-frequencies.sum(axis=0).round(12), kind="stable")
    return order[spread[order] >= culling - 1e-9][:count]


def distances(frequencies: np.ndarray, kind: str) -> np.ndarray:
    """Burrows', Eder's or cosine Delta between the rows, as in stylo. The columns are in order of frequency."""
    scores = (frequencies - frequencies.mean(axis=0)) / (frequencies.std(axis=0, ddof=1) + 1e-12)
    width = scores.shape[1]
    if kind == "cosine":
        units = scores / (np.linalg.norm(scores, axis=1, keepdims=True) + 1e-12)
        return squareform(pdist(units, "sqeuclidean")) / 2
    if kind == "eder":  # a sum, where Burrows' is a mean
        return squareform(pdist(scores * (width + 1 - np.arange(width)) / width, "cityblock"))
    return squareform(pdist(scores, "cityblock")) / width


def ward_tree(apart: np.ndarray, ordered: bool = True) -> np.ndarray:
    """The joins of R's `ward.D`, which stylo uses. It updates the distances where scipy's updates their squares."""
    joins = linkage(np.sqrt(squareform(apart)), "ward", optimal_ordering=ordered)
    joins[:, 2] **= 2
    return joins


def branches(joins: np.ndarray) -> list[frozenset[int]]:
    """The rows under each join."""
    under = [frozenset([row]) for row in range(len(joins) + 1)]
    for first, second in joins[:, :2].astype(int):
        under.append(under[first] | under[second])
    return under[len(joins) + 1 :]


def supports(frequencies: np.ndarray, kind: str, tree: list[frozenset[int]], seed: int) -> np.ndarray:
    """For each branch, the share of trees that have it when the features are drawn anew: Felsenstein's bootstrap."""
    random, width, found = np.random.default_rng(seed), frequencies.shape[1], Counter[frozenset[int]]()
    for _ in range(DRAWS):
        drawn = frequencies[:, np.sort(random.integers(width, size=width))]
        found.update(branches(ward_tree(distances(drawn, kind), ordered=False)))
    return np.array([found[branch] for branch in tree]) / DRAWS


def classical_scaling(apart: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Classical multidimensional scaling: two coordinates a row, and the share of the variance on each axis."""
    squares = apart**2
    inner = (squares.mean(axis=0) + squares.mean(axis=1, keepdims=True) - squares - squares.mean()) / 2
    variances, axes = np.linalg.eigh(inner)
    variances, axes = np.maximum(variances[::-1], 0), axes[:, ::-1][:, :2]
    signs = np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])  # the same way up on every machine
    return axes * signs * np.sqrt(variances[:2]), variances[:2] / max(variances.sum(), 1e-12)
