"""Finds quotations of the Bible, the Mishnah and the Talmud, which are not the words of the author who quotes them.

The sources are kept as a Bloom filter of their runs of words, from which no text can be read back.
"""

from dataclasses import dataclass

import numpy as np

VERSE_RUN, TALMUD_RUN = 3, 4  # words
BITS, PROBES = 28_000_000, 9  # one run in a thousand is found by mistake, with two million stored
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, as in Fibonacci hashing


def _runs(words: np.ndarray, length: int) -> np.ndarray:
    """From a hash of each word to one of each run of words."""
    runs = np.zeros(max(len(words) - length + 1, 0), np.uint64)
    for offset in range(length):
        runs = (runs ^ (runs >> np.uint64(29)) ^ words[offset : offset + len(runs)]) * _MIXER
    return runs


def _bit(runs: np.ndarray, probe: int) -> np.ndarray:
    return ((runs >> np.uint64(32)) + np.uint64(probe) * (runs & np.uint64(2**32 - 1))) % np.uint64(BITS)


@dataclass(frozen=True)
class Quotations:
    bits: np.ndarray  # packed, eight to a byte

    @classmethod
    def of(cls, bible: np.ndarray, talmud: np.ndarray) -> "Quotations":
        """From the hashes of the sources' words, in reading order."""
        runs, bits = np.append(_runs(bible, VERSE_RUN), _runs(talmud, TALMUD_RUN)), np.zeros(BITS, bool)
        for probe in range(PROBES):
            bits[_bit(runs, probe)] = True
        return cls(np.packbits(bits, bitorder="little"))

    def quoted(self, words: np.ndarray, runs_of: tuple[int, ...] = (VERSE_RUN, TALMUD_RUN)) -> np.ndarray:
        """Which of these words, given by their hashes, lie in a run of the sources. Its length tells of which."""
        quoted = np.zeros(len(words), bool)
        for length in runs_of:
            runs = _runs(words, length)
            starts = np.arange(len(runs))
            for probe in range(PROBES):
                byte, bit = np.divmod(_bit(runs[starts], probe), np.uint64(8))
                starts = starts[self.bits[byte] >> bit & 1 == 1]
            for offset in range(length):
                quoted[starts + offset] = True
        return quoted
