"""Unmasking: tell two works apart, drop the words that did it, and see how fast the accuracy falls."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from chat_db.learners.winnow_loop import EPOCHS, MARGIN, RATE, multipliers, peel, scaled, scaling

FOLDS = 5
CLIP = 4.0  # standard deviations; a burst of a word in one sample counts no more


@dataclass(frozen=True)
class Side:
    """One work's samples in reading order: their frequencies, and the documents that each draws on."""

    frequencies: sparse.csr_array
    spans: np.ndarray | None = None  # per sample, its first and last document as numbers

    def __len__(self) -> int:
        return int(self.frequencies.shape[0])


@dataclass(frozen=True)
class Curve:
    accuracy: np.ndarray  # per round
    train_accuracy: np.ndarray
    dropped: np.ndarray  # columns, those that were on average dropped earliest first
    weights: np.ndarray  # of those columns when dropped; positive speaks for the first work


def _blocks(side: Side, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Contiguous folds, as masks of the samples to train and to test on.

    A sample that shares a document with the test block is not trained on, unless that document is a book
    in itself: longer than a block.
    """
    test = np.arange(len(rows)) * FOLDS // len(rows) == np.arange(FOLDS)[:, None]
    learn = ~test
    if side.spans is not None:
        spans = side.spans[rows]
        for fold in range(FOLDS):
            for edge in (spans[test[fold], 0].min(), spans[test[fold], 1].max()):
                touching = (spans[:, 0] <= edge) & (edge <= spans[:, 1])
                if touching.sum() <= len(rows) / FOLDS:
                    learn[fold] &= ~touching
    return learn, test


def unmask(
    first: Side,
    second: Side,
    *,
    samples: int | None = None,
    words: int = 130,
    drop: int = 5,
    rounds: int = 10,
    repeats: int = 5,
    seed: int = 0,
) -> Curve:
    """The curve, averaged over folds and over repeated draws of equally many samples from each work.

    The vocabulary, its scaling and the words to drop all come from the training samples of each fold.
    """
    random = np.random.default_rng(seed)
    size = min(len(first), len(second), samples or len(first))
    signs = np.repeat([1.0, -1.0], size)[:, None]
    right = np.zeros((2, rounds))
    width = first.frequencies.shape[1]
    earliness, weight_sum, times = np.zeros(width), np.zeros(width), np.zeros(width)
    for _ in range(repeats):
        drawn = [(side, np.sort(random.choice(len(side), size, replace=False))) for side in (first, second)]
        matrix = sparse.vstack([side.frequencies[rows] for side, rows in drawn], format="csr")
        learn, test = np.concatenate([_blocks(side, rows) for side, rows in drawn], axis=2)
        present = np.flatnonzero(np.bincount(matrix.indices) > 0)
        totals = (learn.astype(float) @ matrix)[:, present]
        vocabularies = [present[_commonest(row, words)] for row in totals]
        used = np.unique(np.concatenate(vocabularies))
        dense = matrix[:, used].toarray()
        for fold, columns in enumerate(vocabularies):
            inputs = dense[:, np.searchsorted(used, columns)]
            signed = scaled(inputs, *scaling(inputs[learn[fold]])).clip(-CLIP, CLIP) * signs
            order = random.permuted(np.tile(np.flatnonzero(learn[fold]), (EPOCHS, 1)), axis=1).ravel()
            weights, last_round = peel(signed.copy(), multipliers(signed, RATE), order, MARGIN, rounds, drop)
            correct = (np.sign(signed @ weights.T) + 1) / 2
            right[0] += correct[test[fold]].sum(axis=0) / (2 * size)
            right[1] += correct[learn[fold]].mean(axis=0) / FOLDS
            gone = np.flatnonzero(last_round < rounds)
            earliness[columns[gone]] += rounds - last_round[gone]
            weight_sum[columns[gone]] += weights[last_round[gone], gone]
            times[columns[gone]] += 1
    ever = np.flatnonzero(times)
    dropped = ever[np.lexsort((-np.abs(weight_sum[ever]), -earliness[ever]))][: rounds * drop]
    return Curve(right[0] / repeats, right[1] / repeats, dropped, weight_sum[dropped] / times[dropped])


def _commonest(totals: np.ndarray, count: int) -> np.ndarray:
    present = np.flatnonzero(totals > 0)
    if len(present) > count:
        present = present[totals[present] >= np.partition(totals[present], -count)[-count]]
    return present[np.argsort(-totals[present], kind="stable")[:count]]
