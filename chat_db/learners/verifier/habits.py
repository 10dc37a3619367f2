"""Counts the habits of texts in short blocks: words, phrases, and phrases with their subject masked."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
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

    codes: np.ndarray  # per column, the one or two word numbers; a masked word is -2 - its affixes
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


def words(texts: list[np.ndarray], vocabulary: Vocabulary, columns: int) -> Counts:
    """Words that name no subject."""
    found = _count(texts, [np.where(vocabulary.content[text], GAP, text) for text in texts], columns)
    return Counts(found.codes[:, None], found.blocks)


def phrases(texts: list[np.ndarray], vocabulary: Vocabulary, columns: int) -> Counts:
    """Pairs of such words."""
    kept = [np.where(vocabulary.content[text], GAP, text) for text in texts]
    found = _count(texts, [_pairs(text, len(vocabulary)) for text in kept], columns)
    return Counts(np.column_stack(np.divmod(found.codes, len(vocabulary))), found.blocks)


def grammar(texts: list[np.ndarray], vocabulary: Vocabulary, common: Counts, columns: int) -> Counts:
    """Pairs of words, where all but the function words and the commonest others show their affixes only."""
    size = len(vocabulary)
    masks = np.where(vocabulary.function, np.arange(size), size + vocabulary.affixes)
    masks[common.codes[:UNMASKED, 0]] = common.codes[:UNMASKED, 0]
    masked = [np.where(text == GAP, GAP, masks[text]) for text in texts]
    found = _count(texts, [_pairs(text, 2 * size) for text in masked], columns)
    codes = np.column_stack(np.divmod(found.codes, 2 * size))
    return Counts(np.where(codes < size, codes, size - 2 - codes), found.blocks)


def _pairs(text: np.ndarray, base: int) -> np.ndarray:
    following = np.append(text[1:], GAP)
    return np.where((text == GAP) | (following == GAP), GAP, text.astype(np.int64) * base + following)


def _count(texts: list[np.ndarray], features: list[np.ndarray], columns: int) -> Counts:
    """Keeps the `columns` most evenly spread features, and after them each text's own commonest."""
    features = [each[text != GAP] for text, each in zip(texts, features, strict=True)]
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
    return Counts(codes[order], [each[:, order] for each in blocks])
