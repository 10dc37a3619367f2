"""Places where two texts may run parallel: a few words in a row are alike, but for one.

After Shmidman, Koppel and Porat (2016), who ask for four words of five. Here, the rarer the words, the fewer do.
"""

import numpy as np

MIN_WEIGHT, MAX_WEIGHT = 10, 16  # of a seed's words together; where they weigh more, fewer of them are a seed
PATTERNS = [(0, 1, 2), (0, 1, 3), (0, 2, 3), (0, 1, 3, 4), *(tuple(range(size)) for size in (4, 5, 7, 10))]
PARTNERS = 31  # earlier places of a seed; one less than a power of two
BITS = 28  # of a word's number
MAX_WORDS = 2**BITS
BLOCK = 100_000  # words
_NUMBER = np.uint64(MAX_WORDS - 1)
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, as in Fibonacci hashing


def hashes(columns: list[np.ndarray]) -> np.ndarray:
    """One for each row of keys, with room for a word's number in its low bits."""
    mixed = np.zeros(len(columns[0]), np.uint64)
    for keys in columns:
        mixed = (mixed ^ (mixed >> np.uint64(29)) ^ (keys + 1).astype(np.uint64)) * _MIXER
    return mixed & ~_NUMBER


def ranges(starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """So many numbers from each start on, one range after another."""
    return np.repeat(starts - (counts.cumsum() - counts), counts) + np.arange(counts.sum())


class Seeds:
    """An index of the seeds that start in the first `indexed` words."""

    def __init__(self, keys: np.ndarray, weights: np.ndarray, indexed: int) -> None:
        self._keys, self._weights = keys, weights
        room, used = np.empty(indexed * len(PATTERNS) + 1, np.uint64), 0
        for start in range(0, indexed, BLOCK):
            block = self._of(start, min(start + BLOCK, indexed))
            room[used : used + len(block)] = block
            used += len(block)
        room[used] = np.iinfo(np.uint64).max  # at which every search ends
        self._index = room[: used + 1]
        self._index.sort()

    def _of(self, start: int, stop: int) -> np.ndarray:
        found = []
        for pattern in PATTERNS:
            end = max(start, min(stop, len(self._keys) - pattern[-1]))
            words = [slice(start + offset, end + offset) for offset in pattern]
            seeds = hashes([self._keys[each] for each in words]) | np.arange(start, end, dtype=np.uint64)
            weight = sum(self._weights[each] for each in words)
            found.append(seeds[(weight >= MIN_WEIGHT) & (weight <= MAX_WEIGHT)])
        return np.concatenate(found)

    def met(self, start: int, stop: int) -> tuple[np.ndarray, np.ndarray]:
        """Each seed of these words with its first few earlier places: the numbers of the earlier and the later word.

        The limit keeps the work in proportion to the text, however often a formula or a verse recurs.
        """
        seeds = np.sort(self._of(start, stop))
        first = np.searchsorted(self._index, seeds & ~_NUMBER)
        known = self._index[first] < seeds
        seeds, first, counts = seeds[known], first[known], np.zeros(known.sum(), int)
        for step in 2 ** np.arange(PARTNERS.bit_length())[::-1]:  # a binary search that stays in the cache
            counts += step * (self._index.take(first + counts + step - 1, mode="clip") < seeds)
        earlier = self._index[ranges(first, counts)] & _NUMBER
        return earlier.astype(np.int64), np.repeat(seeds & _NUMBER, counts).astype(np.int64)
