"""What the root finder knows of a reading, as places in a table of weights."""

from collections.abc import Iterator

import numpy as np

from chat_db.hebrew.letters import BITS, Ints, first, last
from chat_db.hebrew.readings import Readings

TABLE_BITS = 22
GENERAL, ROOT, WORD = range(3)  # a feature speaks of grammar at large, of one root's habits, or of one word
_ODD = 0x9E3779B97F4A7C15 - (1 << 64)


def cut_features(readings: Readings) -> Iterator[tuple[int, Ints]]:
    """The level and the places of each feature of the cuts."""
    r = readings
    particle = last(r.clitics, 1)
    opening = first(r.base, r.base_size, 2)
    features: list[tuple[int, Ints, Ints | int]] = [
        (GENERAL, r.clitics, first(r.base, r.base_size, 1)),
        (GENERAL, r.clitics, r.preformative),
        (GENERAL, particle, opening),
        (GENERAL, particle, r.ending),
        (GENERAL, r.preformative, r.ending),
        (GENERAL, r.ending, last(r.core, 1)),
        (GENERAL, r.preformative, first(r.core, r.core_size, 1)),
        (ROOT, np.minimum(r.base_size, 6), first(r.base, r.base_size, 3)),
        (WORD, r.base >> (BITS * r.ending_size), 0),
        (WORD, r.base, r.ending_size),
        (WORD, r.base, r.clitics),
    ]
    for number, (level, one, other) in enumerate(features):
        yield level, _place(number, one, other)


def root_features(readings: Readings) -> Iterator[tuple[int, Ints]]:
    """The level and the places of each feature of the readings."""
    r = readings
    preformative, ending = r.preformative[r.cut], r.ending[r.cut]
    shape = (preformative << 12) + r.pattern
    features: list[tuple[int, Ints, Ints | int]] = [
        (GENERAL, r.rank, r.pattern),
        (GENERAL, r.rank, 0),
        (GENERAL, r.root, 0),
        (GENERAL, shape, last(r.clitics, 1)[r.cut]),
        (GENERAL, shape, 0),
        (GENERAL, r.pattern, ending),
        (GENERAL, shape, ending),
        (ROOT, r.root, preformative),
        (ROOT, r.root, r.pattern),
        (ROOT, r.root, shape),
        (WORD, r.root, r.base[r.cut]),
    ]
    for number, (level, one, other) in enumerate(features, 100):
        yield level, _place(number, one, other)


def _place(number: int, one: Ints, other: Ints | int) -> Ints:
    """A multiplicative hash, the same on every machine. Overflow is meant."""
    mixed = one * _ODD
    mixed += other
    mixed ^= number << 52
    mixed *= _ODD
    return (mixed.view(np.uint64) >> np.uint64(64 - TABLE_BITS)).view(np.int64)
