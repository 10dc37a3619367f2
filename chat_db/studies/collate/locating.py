"""Finds, word by word, where the text of a witness or fragment stands in the witnesses before it."""

from dataclasses import dataclass

import numpy as np

from chat_db.learners.alignment.collation import LONG_GAP
from chat_db.learners.alignment.columns import align
from chat_db.learners.alignment.likeness import Token, agree

TAKEN = 0.3  # of a parallel, from which it is too much the same text as a better one
RUN, STEP = 3, 3  # a word's place is sure among so many that agree, each so near the last


@dataclass(frozen=True)
class Match:
    """A parallel with an earlier witness, by the rows of their tokens."""

    own: range
    other: range
    words: int
    bounds: range  # of that witness


@dataclass(frozen=True)
class Location:
    """For each word of a text."""

    opposite: np.ndarray  # the row of the earlier token that it is aligned with, or -1
    runs: np.ndarray  # the number of the run of agreeing words that it is in, or -1 if its place is not sure
    leaps: np.ndarray  # whether it is the first sure word after a leap to another place

    @property
    def is_sure(self) -> np.ndarray:
        return self.runs >= 0


def apart(matches: list[Match], both_sides: bool) -> list[Match]:
    """The first ones that do not overlap, in reading order."""
    taken, chosen = np.zeros(max((each.own.stop for each in matches), default=0), bool), []
    for match in matches:
        sides = [slice(each.start, each.stop) for each in (match.own, match.other)[: 1 + both_sides]]
        if all(taken[side].mean() < TAKEN for side in sides):
            chosen.append(match)
            for side in sides:
                taken[side] = True
    return sorted(chosen, key=lambda each: each.own.start)


def _surroundings(text: range, matches: list[Match]) -> list[range]:
    """The earlier text of the matches, with room for the words between them, of which half may be lost."""
    stops = [text.start, *(each.own.stop for each in matches)]
    starts = [*(each.own.start for each in matches), text.stop]
    rooms = [2 * max(start - stop, 0) + LONG_GAP // 2 for stop, start in zip(stops, starts, strict=True)]
    found: list[range] = []
    for number, match in enumerate(matches):
        low = max(match.other.start - rooms[number], match.bounds.start)
        high = min(match.other.stop + rooms[number + 1], match.bounds.stop)
        last = matches[number - 1]
        if (
            found
            and last.bounds == match.bounds
            and last.other.start < match.other.start
            and low <= found[-1].stop
        ):
            low = found.pop().start
        found.append(range(low, high))
    return found


def locate(tokens: tuple[Token, ...], text: range, matches: list[Match], lost_before: np.ndarray) -> Location:
    """`text` is some rows of the tokens, and the matches are its own, in reading order."""
    windows = _surroundings(text, matches)
    rows = np.array([row for window in windows for row in window] + [-1])
    own, other = align([tokens[text.start : text.stop], tuple(tokens[row] for row in rows[:-1].tolist())])
    places = other[own >= 0]
    opposite = rows[places]
    pairs = enumerate(zip(text, opposite.tolist(), strict=True))
    agreeing = np.array(
        [word for word, (row, at) in pairs if at >= 0 and agree(tokens[row], tokens[at])], int
    )
    is_torn = np.diff(lost_before[text.start : text.stop].cumsum()[agreeing]) > 0
    goes_on = (np.diff(agreeing) <= STEP) & (np.diff(places[agreeing]) <= np.where(is_torn, LONG_GAP, STEP))
    numbers, runs = np.append(0, (~goes_on).cumsum())[: len(agreeing)], np.full(len(text), -1)
    runs[agreeing] = np.where(np.bincount(numbers)[numbers] >= RUN, numbers, -1)
    sure, leaps = np.flatnonzero(runs >= 0), np.zeros(len(text), bool)
    window = np.searchsorted(np.cumsum(list(map(len, windows))), places[sure], "right")
    leaps[sure[1:]] = (np.diff(window) > 0) | (np.diff(places[sure] - sure) >= LONG_GAP)
    return Location(opposite, runs, leaps)
