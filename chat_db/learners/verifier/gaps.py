"""How far two texts differ in their commonest phrases. It needs no other author."""

import numpy as np

from chat_db.learners.verifier.counts import PAIRS, Text

PHRASES = 100
MAX_GAP = 1.0  # of one phrase, so that a few planted or avoided ones cannot decide


def phrase_gaps(first: Text, second: Text) -> tuple[np.ndarray, np.ndarray]:
    """The phrases, and in each the squared difference beyond chance, in units of the variance within the texts."""
    columns = np.union1d(first.commonest_phrases, second.commonest_phrases)
    one, other = (text.usage[PAIRS].at(columns) for text in (first, second))
    chance = one.variances / len(first.lengths) + other.variances / len(second.lengths)
    gaps = ((one.levels - other.levels) ** 2 - chance) / ((one.variances + other.variances) / 2 + 1e-6)
    chosen = np.argsort(-(one.levels + other.levels), kind="stable")[:PHRASES]
    return columns[chosen], np.minimum(gaps[chosen], MAX_GAP)
