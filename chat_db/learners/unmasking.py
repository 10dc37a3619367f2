"""Unmasking: tell two works apart, drop the words that did it, and see how fast the accuracy falls."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from chat_db.learners.winnow_training import standardise, train

FOLDS = 5
CLIP = 4.0  # standard deviations; a burst of a word in one sample counts no more


@dataclass(frozen=True)
class Side:
    """One work's samples in reading order: their frequencies, and the documents that each draws on."""

    frequencies: sparse.csr_array
    documents: np.ndarray | None = None  # per sample, the first and the last as numbers

    def __len__(self) -> int:
        return int(self.frequencies.shape[0])


@dataclass(frozen=True)
class Curve:
    accuracy: np.ndarray  # per round
    train_accuracy: np.ndarray
    dropped: np.ndarray  # columns, those that were on average dropped earliest first
    weights: np.ndarray  # of those columns when dropped; positive speaks for the first work


@dataclass(frozen=True)
class Elimination:
    """The rounds of several problems, which are the first axis of each array."""

    columns: np.ndarray  # the vocabulary
    last_round: np.ndarray  # after which each of those went; the number of rounds if it stayed
    last_weight: np.ndarray  # its weight then
    scores: np.ndarray  # samples by rounds; positive speaks for the first work


def blocks(side: Side, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Contiguous folds of some of a work's samples, as masks of those to train and to test on.

    A sample that shares a document with the test block is not trained on, unless that document is a book
    in itself: longer than a block.
    """
    test = np.arange(len(rows)) * FOLDS // len(rows) == np.arange(FOLDS)[:, None]
    learn = ~test
    if side.documents is not None:
        first, last = side.documents[rows].T
        for fold in range(FOLDS):
            for edge in (first[test[fold]].min(), last[test[fold]].max()):
                touching = (first <= edge) & (edge <= last)
                if touching.sum() <= len(rows) / FOLDS:
                    learn[fold] &= ~touching
    return learn, test


def eliminate(
    frequencies: sparse.csr_array, signs: np.ndarray, training: np.ndarray, words: int, drop: int, rounds: int
) -> Elimination:
    """Learns round after round. A problem's vocabulary, scaling and weights come from its row of `training` alone."""
    problems, present = np.arange(len(training))[:, None], np.flatnonzero(np.bincount(frequencies.indices))
    times_trained_on = np.array([np.bincount(rows, minlength=len(signs)) for rows in training])
    totals = times_trained_on @ frequencies[:, present]
    columns = present[np.argsort(-totals, axis=1, kind="stable")[:, :words]]
    used, places = np.unique(columns, return_inverse=True)
    inputs = frequencies[:, used].toarray().astype(np.float32)[:, places].transpose(1, 0, 2)
    known = inputs[problems, training]
    mean, variance = known.mean(axis=1, keepdims=True), known.var(axis=1, keepdims=True)
    inputs = standardise(inputs, mean, variance).clip(-CLIP, CLIP)
    known = inputs[problems, training]
    last_round, last_weight = np.full(columns.shape, rounds), np.zeros(columns.shape)
    weights = np.zeros((len(training), inputs.shape[2], rounds), np.float32)
    for step in range(rounds):
        weights[..., step] = learned = train(known, signs[training])
        strongest = np.argsort(-np.abs(learned[:, :-1]), axis=1, kind="stable")[:, :drop]
        problem, place = np.nonzero(learned[problems, strongest])
        gone = problem, strongest[problem, place]
        last_round[gone], last_weight[gone] = step, learned[gone]
        known[gone[0], :, gone[1]] = 0
    return Elimination(columns, last_round, last_weight, inputs @ weights)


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
    """The curve, averaged over folds and over repeated draws of equally many samples from each work."""
    random = np.random.default_rng(seed)
    size = min(len(first), len(second), samples or len(first))
    signs = np.repeat([1, -1], [len(first), len(second)])
    turns = size - size // FOLDS  # each work's samples in an epoch; a smaller training set is begun again
    training, tested = [], np.zeros((repeats, FOLDS, len(signs)))
    for repeat in range(repeats):
        sides = []
        for side, offset in ((first, 0), (second, len(first))):
            rows = np.sort(random.choice(len(side), size, replace=False))
            learn, tested[repeat][:, rows + offset] = blocks(side, rows)
            sides.append([np.resize(random.permutation(rows[mask]), turns) + offset for mask in learn])
        training += [np.column_stack(both).ravel() for both in zip(*sides, strict=True)]  # taking turns
    frequencies = sparse.vstack([first.frequencies, second.frequencies], format="csr")
    found = eliminate(frequencies, signs, np.array(training), words, drop, rounds)
    right = (np.sign(found.scores * signs[:, None]) + 1) / 2
    accuracy = np.tensordot(tested.reshape(len(training), -1), right, 2) / tested.sum()
    train_accuracy = np.take_along_axis(right, np.array(training)[..., None], axis=1).mean(axis=(0, 1))
    went = found.last_round < rounds
    ever, which = np.unique(found.columns[went], return_inverse=True)
    earliness = np.bincount(which, rounds - found.last_round[went])
    weights = np.bincount(which, found.last_weight[went])
    order = np.lexsort((-np.abs(weights), -earliness))[: rounds * drop]
    return Curve(accuracy, train_accuracy, ever[order], (weights / np.bincount(which))[order])
