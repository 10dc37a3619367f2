"""Pairs of stretches as boxes: the first and the last word of the earlier stretch, and those of the later one.

An array of boxes has the shape (2, 2, n): first or last, earlier or later, box.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from chat_db.learners.alignment.seeds import BITS, MAX_WORDS, ranges

REACH = 14  # words from one seed to the next of the same parallel
NONE = np.zeros((2, 2, 0), np.int32)


def runs(earlier: np.ndarray, later: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """The seeds that follow each other at one distance, within one span on each side."""
    packed = np.sort((later - earlier) << BITS | earlier)
    earlier = packed & (MAX_WORDS - 1)
    words = np.stack([earlier, earlier + (packed >> BITS)]).astype(np.int32)
    near = np.flatnonzero(np.diff(packed) <= REACH)
    ends = np.ones(len(packed), bool)
    ends[near] = (spans[words[:, near]] != spans[words[:, near + 1]]).any(axis=0)
    return np.stack([words[:, np.roll(ends, 1)], words[:, ends]])


def _components(count: int, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    links = sparse.coo_array((np.ones(len(one), bool), (one, other)), shape=(count, count))
    return connected_components(links, directed=False)[1]


def _within(points: np.ndarray, lows: np.ndarray, highs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each interval with each point in it, both by their numbers."""
    order, asked = np.argsort(points), np.argsort(lows)  # to search in order is several times as quick
    points = points[order]
    first = np.searchsorted(points, lows[asked])
    counts = np.searchsorted(points, highs[asked], "right") - first
    return np.repeat(asked, counts), order[ranges(first, counts)]


def chains(boxes: np.ndarray) -> np.ndarray:
    """A number for each box, the same as that of any box that starts soon after its end on both sides."""
    (first, later_first), (last, later_last) = boxes.astype(np.int64)
    width = 4 * REACH  # of the bands in which a start is looked for
    low, high = (last - 2) // width, (last + REACH) // width
    asking = np.append(np.arange(len(last)), np.flatnonzero(high > low))
    corners = np.append(low, high[high > low]) << BITS | later_last[asking]
    one, other = _within(first // width << BITS | later_first, corners - 2, corners + REACH)
    one = asking[one]
    gaps = first[other] - last[one]
    linked = (gaps >= -2) & (gaps <= REACH) & (one != other)
    return _components(len(last), one[linked], other[linked])


def overlapping(boxes: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """A number for each box, the same as that of any box which it overlaps on both sides."""
    (first, later_first), (last, later_last) = boxes
    span = spans[first].astype(np.int64) << BITS
    one, other = _within(span | later_first, span | later_first, span | later_last)
    linked = (first[one] <= last[other]) & (first[other] <= last[one])
    return _components(len(last), one[linked], other[linked])


def around(boxes: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The box around each group, and the number of one box of it."""
    order = np.argsort(groups)
    starts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    firsts, lasts = boxes[:, :, order]
    return np.stack([np.minimum.reduceat(firsts, starts, 1), np.maximum.reduceat(lasts, starts, 1)]), order[
        starts
    ]
