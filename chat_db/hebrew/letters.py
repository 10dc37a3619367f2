"""Final letters, and words packed into integers so that numpy can cut and compare them."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

Ints = NDArray[np.int64]

ALPHABET = "אבגדהוזחטיכלמנסעפצקרשת"
BITS = 5
LONGEST = 12  # letters that fit in one integer
_FINAL, _MEDIAL = "ךםןףץ", "כמנפצ"
_TO_MEDIAL = str.maketrans(_FINAL, _MEDIAL)
_TO_FINAL = dict(zip(_MEDIAL, _FINAL, strict=True))
_CODE_POINT = np.array([ord(letter) for letter in " " + ALPHABET], "<u2")
_SECOND_BYTE = np.zeros(256, np.int64)  # of a letter in UTF-8, to its number
for _letter in ALPHABET + _FINAL:
    _SECOND_BYTE[_letter.encode()[1]] = ALPHABET.index(_letter.translate(_TO_MEDIAL)) + 1


def medial(word: str) -> str:
    """The word without final letters."""
    return word.translate(_TO_MEDIAL)


def final(word: str) -> str:
    """The word with a final letter at its end, and nowhere else."""
    word = medial(word)
    return word[:-1] + _TO_FINAL.get(word[-1:], word[-1:])


def pack(words: pl.Series) -> tuple[Ints, Ints]:
    """Each word of at most twelve Hebrew letters as one integer, last letter lowest, and its length."""
    sizes = words.str.len_chars().to_numpy().astype(np.int64)
    numbers = _SECOND_BYTE[np.frombuffer(words.str.join("").item().encode(), np.uint8)[1::2]]
    codes = np.zeros(len(words), np.int64)
    ends = np.cumsum(sizes)
    for back in range(sizes.max(initial=0)):
        rows = np.flatnonzero(sizes > back)
        codes[rows] |= numbers[ends[rows] - 1 - back] << (BITS * back)
    return codes, sizes


def unpack(codes: Ints) -> pl.Series:
    """The words that were packed, without final letters."""
    distinct, inverse = np.unique(codes, return_inverse=True)
    numbers = last(distinct[:, None] >> (BITS * np.arange(LONGEST)[::-1]), 1)
    points = np.pad(_CODE_POINT[numbers], [(0, 0), (0, 1)], constant_values=ord("\n"))
    words = points[points != ord(" ")].tobytes().decode("utf-16-le").split("\n")
    return pl.Series(words, dtype=pl.String).gather(inverse)


def last(codes: Ints, count: Ints | int) -> Ints:
    """The last letters of packed words."""
    return codes & ((1 << (BITS * count)) - 1)


def first(codes: Ints, sizes: Ints, count: Ints | int) -> Ints:
    """The first letters of packed words."""
    return codes >> (BITS * np.maximum(sizes - count, 0))
