"""Counts the habits of texts in short blocks: words, phrases, and phrases with their subject masked."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse

from chat_db.learners.verifier.overlap import GAP

BLOCK = 250
UNMASKED = 300  # words that keep their identity in the grammar, beside the function words
OWN_COMMONEST = 400


@dataclass(frozen=True)
class Vocabulary:
    """What is known of each word number."""

    function: np.ndarray
    content: np.ndarray
    affixes: np.ndarray  # a number for the word's prefix and suffix together

    def __len__(self) -> int:
        return len(self.function)


@dataclass(frozen=True)
class Counts:
    """One family of habits. The columns are in order of how evenly they are spread over the texts."""

    codes: np.ndarray  # per column, its word numbers; a masked word is the vocabulary's size plus its affixes
    blocks: list[sparse.csr_array]  # per text: blocks by columns

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.array([each.shape[0] for each in self.blocks])

    @cached_property
    def rates(self) -> np.ndarray:
        """Per text, occurrences in a block."""
        return self._means(1)

    @cached_property
    def presence(self) -> np.ndarray:
        """Per text, the share of blocks that have the habit."""
        return self._means(0)

    @cached_property
    def levels(self) -> np.ndarray:
        """Mean square roots: a burst of one word counts for little, and a text's length brings no bias."""
        return self._means(0.5)

    @cached_property
    def variances(self) -> np.ndarray:
        """Of those square roots, from block to block."""
        return (self.rates - self.levels**2) * (self.sizes / np.maximum(self.sizes - 1, 1))[:, None]

    def _means(self, power: float) -> np.ndarray:
        sums = [np.bincount(each.indices, each.data**power, len(self.codes)) for each in self.blocks]
        return np.array(sums) / self.sizes[:, None]


def own_length(text: np.ndarray) -> int:
    return int((text != GAP).sum())


def function_words(texts: list[np.ndarray], vocabulary: Vocabulary, columns: int) -> Counts:
    return _count(texts, np.where(vocabulary.function, np.arange(len(vocabulary)), GAP), 1, columns)


def subjects(texts: list[np.ndarray], vocabulary: Vocabulary, columns: int) -> Counts:
    return _count(texts, np.where(vocabulary.content, np.arange(len(vocabulary)), GAP), 1, columns)


def phrases(texts: list[np.ndarray], vocabulary: Vocabulary, size: int, columns: int) -> Counts:
    """Runs of `size` words that name no subject."""
    return _count(texts, np.where(vocabulary.content, GAP, np.arange(len(vocabulary))), size, columns)


def grammar(texts: list[np.ndarray], vocabulary: Vocabulary, common: Counts, columns: int) -> Counts:
    """Pairs of words, where all but the function words and the commonest others show their affixes only."""
    masks = np.where(vocabulary.function, np.arange(len(vocabulary)), len(vocabulary) + vocabulary.affixes)
    masks[common.codes[:UNMASKED, 0]] = common.codes[:UNMASKED, 0]
    return _count(texts, masks, 2, columns)


def _runs(text: np.ndarray, symbols: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """For each word of the text, a number for the run that begins there, or GAP if there is none."""
    padded = np.append(np.where(text == GAP, GAP, symbols[text]), [GAP] * (len(shape) - 1)).astype(np.int64)
    runs = sliding_window_view(padded, len(shape)).T
    return np.where((runs == GAP).any(axis=0), GAP, np.ravel_multi_index(tuple(runs), shape, "clip"))[
        text != GAP
    ]


def _count(texts: list[np.ndarray], symbols: np.ndarray, size: int, columns: int) -> Counts:
    """Counts runs of the words' symbols. Keeps the `columns` most evenly spread, then each text's commonest."""
    shape = (max(int(symbols.max()), 0) + 1,) * size
    features = [_runs(text, symbols, shape) for text in texts]
    codes, numbers = np.unique(np.concatenate(features), return_inverse=True)
    blocks, spread, kept = [], np.zeros(len(codes)), np.zeros(len(codes), bool)
    for own in np.split(numbers, np.cumsum([len(each) for each in features])[:-1]):
        rows = max(1, round(len(own) / BLOCK))
        places = np.arange(len(own)) * rows // len(own), own
        counts = sparse.csr_array((np.ones(len(own)), places), shape=(rows, len(codes)))
        counts.data *= BLOCK * rows / len(own)
        blocks.append(counts)
        present, times = np.unique(counts.indices, return_counts=True)
        spread[present] += np.sqrt(times / rows)
        kept[present[np.argsort(-times, kind="stable")[:OWN_COMMONEST]]] = True
    order = np.argsort(-spread, kind="stable")
    order = order[codes[order] != GAP]
    order = order[(np.arange(len(order)) < columns) | kept[order]]
    return Counts(np.column_stack(np.unravel_index(codes[order], shape)), [each[:, order] for each in blocks])
