"""Where exactly a seam lies between two stretches, piece by piece."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.ndimage import convolve1d
from scipy.special import softmax

from chat_db.studies.authorship.seams.contrast import Window
from chat_db.studies.authorship.style.counts import SAMPLE_SIZE, Text

PIECES = 10  # of a sample
PIECE_SIZE = SAMPLE_SIZE // PIECES
PRIOR = 2  # occurrences by which a feature's rates on the two sides are drawn together
COVERAGE = 0.95
TEMPERING = 0.5  # neighbouring pieces share their subject, and so say less than they seem to


class Place(NamedTuple):
    """In pieces: the likeliest first one of the new hand, and the earliest and latest that it may be."""

    piece: int
    earliest: int
    latest: int

    @property
    def cut(self) -> int:
        return round(self.piece / PIECES)


def _samples_of(pieces: int) -> np.ndarray:
    """The sample of each piece. The last one takes the pieces that are left over."""
    return np.minimum(np.arange(pieces) // PIECES, max(pieces // PIECES - 1, 0))


def in_samples(pieces: Text) -> Text:
    members = _samples_of(len(pieces))
    lengths = np.bincount(members, pieces.lengths).astype(int)
    means = sparse.csr_array((pieces.lengths / lengths[members], (members, np.arange(len(members)))))
    return Text(means @ pieces.frequencies, lengths)


def _leanings(present: sparse.csr_array, is_second: np.ndarray) -> np.ndarray:
    """How far each piece leans to the second side, by the log ratios of all but the samples around its own."""
    totals = np.array([present[is_second == side].sum(axis=0) for side in (False, True)], float)
    sizes, leanings = np.bincount(is_second, minlength=2), np.zeros(len(is_second))
    for first in range(0, len(is_second), PIECES):
        near, own = slice(max(first - PIECES, 0), first + 2 * PIECES), present[first : first + PIECES]
        columns, sides = np.unique(own.indices), np.array([~is_second[near], is_second[near]], float)
        counts, rest = (
            totals[:, columns] - sides @ present[near][:, columns].toarray(),
            sizes - sides.sum(axis=1),
        )
        shares = (rest + 1)[:, None] / (rest + 1).sum()
        rates = (counts + 2 * PRIOR * shares) / shares
        leanings[first : first + PIECES] = own[:, columns] @ np.log(rates[1] / rates[0])
    return leanings


def place(pieces: Text, window: Window, priors: np.ndarray | None = None) -> Place:
    """The window counts samples. A seam stays in the nearer half of each side, so that no two cross.

    `priors` says how likely it is before each piece.
    """
    start = window.start * PIECES
    own = pieces[start : window.end * PIECES]
    present = (own.frequencies > 0).astype(float)
    present = present[:, present.sum(axis=0) > 1]
    cut = window.cut * PIECES - start
    allowed = np.arange(cut // 2 + PIECES // 2, (cut + len(own) - PIECES) // 2 + 1)
    for _ in range(2):
        is_second = np.arange(len(own)) >= cut
        leanings = _leanings(present, is_second)
        means = np.array([leanings[is_second == side].mean() for side in (False, True)])
        slope = max(means[1] - means[0], 0) / ((leanings - means[is_second * 1]).var() + 1e-9)
        evidence = np.append(0, np.cumsum(means.mean() - leanings)) * slope * TEMPERING
        chances = softmax(evidence[allowed] + (0 if priors is None else np.log(priors[start + allowed])))
        around = convolve1d(chances, np.ones(2 * PIECES + 1), mode="constant")
        cut = int(allowed[(chances * around).argmax()])
    earliest, latest = allowed[
        np.searchsorted(chances.cumsum(), [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2])
    ].tolist()
    return Place(start + cut, start + min(earliest, cut), start + max(latest, cut))
