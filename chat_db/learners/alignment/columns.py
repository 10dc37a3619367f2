"""Sets copies of one text word under word. Each is aligned with the table of all before it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import inf

import numpy as np

from chat_db.learners.alignment.likeness import Token, key, likeness

OPENING, GOING_ON = 0.3, 0.02  # the cost of a gap, and of each word in it, where two equal words gain 1
ANCHORS = [
    (4, 30),
    (2, 40_000),
    (1, 40_000),
]  # words in a row, for a stretch of more than so many pairs of words
MOST_PAIRS = 250_000

Pairs = list[tuple[int, int]]


def _unique_runs(keys: list[str], size: int) -> dict[tuple[str, ...], int]:
    runs = list(zip(*(keys[offset:] for offset in range(size)), strict=False))
    counts = Counter(runs)
    return {run: place + size // 2 for place, run in enumerate(runs) if counts[run] == 1}


def _anchors(keys: list[str], other_keys: list[str], size: int) -> Pairs:
    """The most runs that each side has once, and both in one order; each by a word in its middle."""
    theirs = _unique_runs(other_keys, size)
    ends: list[int] = []
    chains: list[tuple] = [()]  # of each length the one that ends soonest, as its last pair and the rest
    for run, own in _unique_runs(keys, size).items():
        if (other := theirs.get(run)) is not None:
            length = bisect_left(ends, other)
            ends[length : length + 1] = [other]
            chains[length + 1 : length + 2] = [((own, other), chains[length])]
    return _unchained(chains[-1])


class _Matching:
    """Which of a copy's words go into which of the columns so far. Their pairs are found in order."""

    def __init__(self, columns: list[list[Token]], tokens: Sequence[Token], copies: int) -> None:
        self._columns, self._tokens, self._copies = columns, tokens, copies
        self._keys = [key(each) for each in tokens]
        self._column_keys = [key(each[len(each) // 2]) for each in columns]
        self.pairs: Pairs = []
        self._match(range(len(columns)), range(len(tokens)), copies / 2)

    def _match(self, columns: range, words: range, quorum: float = 0) -> None:
        """At first, the columns that few copies have are passed over, so that they break no run."""
        size = len(columns) * len(words)
        if not size:
            return
        for length in (length for length, least in ANCHORS if size > least):
            shared = [each for each in columns if len(self._columns[each]) >= quorum]
            keys = [self._column_keys[each] for each in shared]
            if anchors := _anchors(keys, self._keys[words.start : words.stop], length):
                fixed = [(shared[column], words[word]) for column, word in anchors]
                ends = [(columns.start - 1, words.start - 1), *fixed, (columns.stop, words.stop)]
                for (column, word), after in pairwise(ends):
                    if after[0] > column + 1 and after[1] > word + 1:
                        self._between(range(column + 1, after[0]), range(word + 1, after[1]))
                    self.pairs.append(after)
                self.pairs.pop()
                return
        is_first = columns.start == 0 == words.start
        is_last = columns.stop == len(self._columns) and words.stop == len(self._tokens)
        if is_first != is_last:  # what one side has far beyond the other's end cannot be opposite it
            reach = 2 * min(len(columns), len(words)) + 30
            columns, words = (each[-reach:] if is_first else each[:reach] for each in (columns, words))
        if len(columns) * len(words) <= MOST_PAIRS:
            self.pairs += self._best(columns, words, is_first, is_last)
        else:
            self._match(columns[: len(columns) // 2], words[: len(words) // 2])
            self._match(columns[len(columns) // 2 :], words[len(words) // 2 :])

    def _between(self, columns: range, words: range) -> None:
        """Equal words beside an anchor go together without more ado, if most copies have them."""
        head = self._equal(columns, words) if words.start else 0
        rest = columns[head:][::-1], words[head:][::-1]
        tail = self._equal(*rest) if words.stop < len(self._tokens) else 0
        self.pairs += zip(columns[:head], words[:head], strict=True)
        self._match(rest[0][tail:][::-1], rest[1][tail:][::-1])
        self.pairs += zip(rest[0][:tail][::-1], rest[1][:tail][::-1], strict=True)

    def _equal(self, columns: range, words: range) -> int:
        for count, (column, word) in enumerate(zip(columns, words, strict=False)):
            if self._column_keys[column] != self._keys[word] or 2 * len(self._columns[column]) < self._copies:
                return count
        return min(len(columns), len(words))

    def _gain(self, column: int, word: int) -> float:
        """Half for the nearest reading, and half for all copies together."""
        token = self._tokens[word]
        likenesses = [likeness(token, each) for each in self._columns[column]]
        return (max(likenesses) + sum(likenesses) / self._copies) / 2

    def _best(self, columns: range, words: range, is_first: bool, is_last: bool) -> Pairs:
        """Gotoh's alignment. A gap at an end of the whole costs the same however long it is."""
        height, width = len(columns), len(words)

        def costs(at: int, last: int) -> float:
            return 0 if (is_first and at == 0) or (is_last and at == last) else GOING_ON

        # A state is a score with the pairs that led to it: the best of all, and the best that ends in a gap.
        none: tuple[float, tuple] = (-inf, ())
        best, down = [none] * (width + 1), [none] * (width + 1)
        steps = [costs(at, width) for at in range(width + 1)]
        for row in range(height + 1):
            across, step, diagonal = none, costs(row, height), none
            for at in range(width + 1):
                above, gap = best[at], down[at]
                gap = gap if gap[0] >= above[0] - OPENING else (above[0] - OPENING, above[1])
                state = down[at] = gap[0] - steps[at], gap[1]
                if at:
                    left = best[at - 1]
                    across = across if across[0] >= left[0] - OPENING else (left[0] - OPENING, left[1])
                    across = across[0] - step, across[1]
                    state = across if across[0] > state[0] else state
                if row and at:
                    pair = columns[row - 1], words[at - 1]
                    if (score := diagonal[0] + self._gain(*pair)) > state[0] + 1e-9:
                        state = score, (pair, diagonal[1])
                best[at], diagonal = state if row or at else (0, ()), above
        return _unchained(best[-1][1])


def _unchained(chain: tuple) -> Pairs:
    found = []
    while chain:
        pair, chain = chain
        found.append(pair)
    return found[::-1]


def align(copies: Sequence[tuple[Token, ...]]) -> np.ndarray:
    """Copies by places: the number of each one's word there, or -1. Equal copies get equal rows."""
    distinct = list(dict.fromkeys(copies))
    columns: list[list[Token]] = []
    table = np.zeros((0, 0), int)
    for count, tokens in enumerate(distinct):
        merged, olds, news, (column, word) = [], [], [], (0, 0)
        for next_column, next_word in [*_Matching(columns, tokens, count).pairs, (len(columns), len(tokens))]:
            if next_column > column or next_word > word:
                merged += columns[column:next_column] + [[each] for each in tokens[word:next_word]]
                olds += [*range(column, next_column), *[-1] * (next_word - word)]
                news += [*[-1] * (next_column - column), *range(word, next_word)]
            if next_word < len(tokens):
                merged.append(
                    sorted([*columns[next_column], tokens[next_word]])
                )  # a majority holds the middle
                olds.append(next_column)
                news.append(next_word)
            column, word = next_column + 1, next_word + 1
        columns = merged
        table = np.vstack([np.pad(table, [(0, 0), (0, 1)], constant_values=-1)[:, olds], np.array(news, int)])
    return table[[distinct.index(each) for each in copies]]
