"""Every way to read a word as particles, a preformative, a core that spells a root, and an ending.

Words are packed integers throughout (see `letters`), so one call reads many thousands of them.
"""

from dataclasses import dataclass

import numpy as np

from chat_db.hebrew.letters import ALPHABET, BITS, Ints, first, last

UNKNOWN_ROOT = 0  # a reading whose core is taken as it stands: a name, a loan, a root not in the inventory
_IS_VOWEL = np.array([letter in "וי" for letter in " " + ALPHABET], np.int64)


@dataclass(frozen=True)
class Grammar:
    """What may stand in each place. `heads`, `endings` and `cores` are sorted, and may repeat."""

    heads: Ints  # particles and a preformative
    head_clitic_sizes: Ints
    endings: Ints
    cores: Ints
    core_roots: Ints
    core_patterns: Ints  # how the core spells its root; an unknown root has a negative number
    core_ranks: Ints  # how common the root is, on a logarithmic scale


@dataclass(frozen=True)
class Readings:
    """Cuts of words, and for each cut the roots that its core may spell. Both are in the words' order."""

    word: Ints
    clitics: Ints
    base: Ints  # all that follows the particles
    base_size: Ints
    preformative: Ints
    core: Ints
    core_size: Ints
    ending: Ints
    ending_size: Ints
    cut: Ints  # this field and those below have one item per reading, those above one per cut
    root: Ints
    pattern: Ints
    rank: Ints

    def starts(self) -> Ints:
        """Where each word's readings begin."""
        return np.flatnonzero(np.diff(self.word[self.cut], prepend=-1))

    def best(self, scores: Ints) -> Ints:
        """The index of each word's reading with the highest score. The first wins a tie."""
        ranked = (scores << 32) - np.arange(len(scores))
        return -np.maximum.reduceat(ranked, self.starts()) & 0xFFFFFFFF


def read(codes: Ints, sizes: Ints, grammar: Grammar) -> Readings:
    """All readings of words of two letters or more. Every word has at least one."""
    word, head_size = np.nonzero(np.arange(sizes.max()) < sizes[:, None])
    rows, entry = _matches(first(codes[word], sizes[word], head_size), grammar.heads)
    word, head_size, clitic_size = word[rows], head_size[rows], grammar.head_clitic_sizes[entry]

    lengths = np.arange(sizes.max())
    known = np.isin(last(codes[:, None], lengths), grammar.endings)
    rows, ending_size = np.nonzero(known[word] & (lengths < (sizes[word] - head_size)[:, None]))
    word, head_size, clitic_size = word[rows], head_size[rows], clitic_size[rows]
    code, size = codes[word], sizes[word]
    core_size = size - head_size - ending_size
    core = last(code >> (BITS * ending_size), core_size)

    # Each cut is read once with an unknown root, then once with each root that its core spells.
    begin, count = _ranges(core, grammar.cores)
    cut, offset = _spread(count + 1)
    entry, unknown = begin[cut] + offset - 1, offset == 0
    root, pattern, rank = grammar.core_roots[entry], grammar.core_patterns[entry], grammar.core_ranks[entry]
    root[unknown], pattern[unknown], rank[unknown] = UNKNOWN_ROOT, -_outline(core, core_size), 0
    return Readings(
        word=word,
        clitics=first(code, size, clitic_size),
        base=last(code, size - clitic_size),
        base_size=size - clitic_size,
        preformative=last(first(code, size, head_size), head_size - clitic_size),
        core=core,
        core_size=core_size,
        ending=last(code, ending_size),
        ending_size=ending_size,
        cut=cut,
        root=root,
        pattern=pattern,
        rank=rank,
    )


def _outline(core: Ints, size: Ints) -> Ints:
    """A number for a core's length and for which of its last four letters are ו or י."""
    outline = size << 4
    for back in range(4):
        outline |= _IS_VOWEL.take(last(core >> (BITS * back), 1)) << back
    return outline


def _ranges(keys: Ints, table: Ints) -> tuple[Ints, Ints]:
    """Where each key begins in a sorted table, and how often it is there."""
    begin = np.searchsorted(table, keys)
    found = np.flatnonzero(table.take(begin, mode="clip") == keys)
    count = np.zeros_like(begin)
    count[found] = np.searchsorted(table, keys[found], side="right") - begin[found]
    return begin, count


def _spread(counts: Ints) -> tuple[Ints, Ints]:
    """Each index as often as its count, and beside it 0, 1, 2 and so on."""
    rows = np.repeat(np.arange(len(counts)), counts)
    return rows, np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]


def _matches(keys: Ints, table: Ints) -> tuple[Ints, Ints]:
    """The indexes of each pair of a key and an equal entry of a sorted table."""
    begin, count = _ranges(keys, table)
    rows, offset = _spread(count)
    return rows, begin[rows] + offset
