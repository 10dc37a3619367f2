"""Finds parallels: seeds are chained, the chains grown at both ends, and each is weighed by its words in common."""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cpdist

from chat_db.learners.alignment import boxes as geometry
from chat_db.learners.alignment.seeds import BLOCK, Seeds

# These were chosen on the Mishnah and the Tosefta: docs/parallels.md says how.
RATES = [1 / 400, 1 / 4000]  # above the first a word is common, and below the second rare
STOCK_PAIR = 1 / 10_000  # the rate above which a word adds little to the one before it
SMALL_TEXT = 20_000  # words; rates are counted as if there were at least so many
UNMATCHED = 1 / 4  # the cost of a word that the other side lacks
MIN_WORDS, MIN_WEIGHT = 5, 18.25  # of a parallel; the weight falls with the words, if fewer are asked for
APART = 50  # words; a nearer repetition within a work is the build of its own sentences
SIGHT, STEPS, PATIENCE = 7, 30, 4  # of a growing end: the words it looks ahead, its steps, the loss it bears


def weights(words: np.ndarray) -> np.ndarray:
    """What a shared word tells: 1 if it is common, up to 3 if it is rare, and 1 more outside a stock pair."""
    size = max(len(words), SMALL_TEXT)
    alone = 1 + np.less.outer(np.bincount(words), np.multiply(RATES, size)).sum(axis=1)
    pairs = (np.roll(words, 1) * np.int32(40_503) + words) & (2 ** (size.bit_length() + 1) - 1)
    is_free = np.bincount(pairs) <= max(STOCK_PAIR * size, 4)
    return alone.astype(np.int8)[words] + is_free[pairs]


@dataclass(frozen=True)
class Text:
    """Words in reading order, as their keys. A span is a document or a piece of one, and a unit is a work."""

    keys: np.ndarray
    weights: np.ndarray
    bounds: np.ndarray  # where each span starts, and where the last one ends
    units: np.ndarray  # of each span

    @cached_property
    def spans(self) -> np.ndarray:
        """That of each word."""
        return np.repeat(np.arange(len(self.units), dtype=np.int32), np.diff(self.bounds))


@dataclass(frozen=True)
class Parallels:
    boxes: np.ndarray
    words: np.ndarray  # that both sides have, in the same order

    def __getitem__(self, rows: np.ndarray) -> "Parallels":
        return Parallels(self.boxes[:, :, rows], self.words[rows])

    @property
    def similarity(self) -> np.ndarray:
        return 2 * self.words / (self.boxes[1] - self.boxes[0] + 1).sum(axis=0)


class _Scales:
    """Counts what two stretches have in common. A word is one character here, or as many as it weighs."""

    def __init__(self, text: Text) -> None:
        characters = (text.keys % (sys.maxunicode + 1)).astype("<u4")
        self._plain, self._weighted = (
            str(each.data, "utf-32-le", "surrogatepass")
            for each in (characters, characters.repeat(text.weights))
        )
        self._before = np.append(np.int32(0), text.weights.cumsum(dtype=np.int32))

    @staticmethod
    def _common(text: str, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        common = np.zeros(starts.shape[1], np.int32)
        for part in (slice(first, first + BLOCK) for first in range(0, len(common), BLOCK)):
            sides = [
                [text[start:stop] for start, stop in zip(*side, strict=True)]
                for side in zip(starts[:, part].tolist(), stops[:, part].tolist(), strict=True)
            ]
            common[part] = cpdist(*sides, scorer=LCSseq.similarity)
        return common

    def most(self, boxes: np.ndarray) -> np.ndarray:
        """The score of each if all its words were shared."""
        return (self._before[boxes[1] + 1] - self._before[boxes[0]]).min(axis=0)

    def words(self, boxes: np.ndarray) -> np.ndarray:
        return self._common(self._plain, boxes[0], boxes[1] + 1)

    def scores(self, boxes: np.ndarray, words: np.ndarray) -> np.ndarray:
        shared = self._common(self._weighted, self._before[boxes[0]], self._before[boxes[1] + 1])
        return shared - UNMATCHED * ((boxes[1] - boxes[0] + 1).sum(axis=0) - 2 * words)


def _grown(text: Text, ends: np.ndarray, way: int) -> np.ndarray:
    """Steps from these pairs of words to the nearest like pair, on and on. Gives the places of the highest gain."""
    limits = text.bounds[text.spans[ends] + (way > 0)] - (way > 0)
    best, active, places = ends.copy(), np.arange(ends.shape[1]), ends
    behind = np.zeros(len(active), np.float32)  # the gain since the best place
    ahead = np.arange(1, SIGHT + 1, dtype=np.int32)
    steps = np.array(sorted(np.ndindex(SIGHT, SIGHT), key=lambda each: (sum(each), max(each))), np.int32)
    for _ in range(STEPS):
        room = (limits[:, active] - places) * way
        one, other = text.keys.take(places[:, None] + way * ahead[:, None], mode="clip")
        one[ahead[:, None] > room[0]], other[ahead[:, None] > room[1]] = -1, -2
        taken = np.full(len(active), len(steps), np.int8)
        for number, (own, theirs) in reversed(list(enumerate(steps))):
            np.copyto(taken, number, where=one[own] == other[theirs])
        goes = np.flatnonzero(taken < len(steps))
        step = steps[taken[goes]].T
        places, active = places[:, goes] + way * (step + 1), active[goes]
        behind = np.minimum(behind[goes], 0) + text.weights[places[0]] - UNMATCHED * step.sum(axis=0)
        best[:, active[behind > 0]] = places[:, behind > 0]
        goes = np.flatnonzero(behind > -PATIENCE)
        places, active, behind = places[:, goes], active[goes], behind[goes]
        if not len(active):
            break
    return best


def _weighed(text: Text, scales: _Scales, runs: np.ndarray, chains: np.ndarray, min_words: int) -> np.ndarray:
    """The pieces of the chains that weigh enough. A chain may run on through several spans, and has a piece in each."""
    pair, least = text.spans[runs[0]], MIN_WEIGHT * min(min_words / MIN_WORDS, 1)
    pieces, examples = geometry.around(runs, _numbered(chains, pair))
    pieces = np.stack([_grown(text, pieces[0], -1), _grown(text, pieces[1], 1)])
    chains = _numbered(chains[examples], text.units[pair[:, examples]])
    hopeful = np.bincount(chains, scales.most(pieces))[chains] >= least
    pieces, chains = pieces[:, :, hopeful], chains[hopeful]
    words = scales.words(pieces)
    weights, totals = (
        np.bincount(chains, each)[chains] for each in (scales.scores(pieces, words).clip(0), words)
    )
    is_whole = (words == np.diff(text.bounds)[text.spans[pieces[0]]]).any(axis=0)
    is_no_sliver = is_whole | (words >= min(min_words, MIN_WORDS))
    return pieces[:, :, (weights >= least) & (totals >= min_words) & is_no_sliver]


def _numbered(chains: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """A number for each chain and pair. Most chains have one member."""
    numbers, several = chains.astype(np.int64), np.flatnonzero(np.bincount(chains)[chains] > 1)
    inner = np.unique(pairs[0, several].astype(np.int64) << 32 | pairs[1, several], return_inverse=True)[1]
    parted = np.unique(numbers[several] << 32 | inner, return_inverse=True)[1]
    numbers[several] = chains.max(initial=0) + 1 + parted
    return numbers


def _chained(text: Text, indexed: int, within: bool) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each block of words, the runs of the chains that end in it, with their chains."""
    seeds, total = Seeds(text.keys, text.weights, indexed), len(text.keys)
    unit_starts = text.bounds[np.flatnonzero(np.diff(text.units, prepend=-1))]
    waiting = geometry.NONE
    for start in range(0, total, BLOCK):
        stop = min(start + BLOCK, total)
        earlier, later = seeds.met(start, stop)
        words = np.arange(start, stop)
        own_start = unit_starts[np.searchsorted(unit_starts, words, "right") - 1]
        apart = earlier < (np.maximum(own_start, words - APART) if within else own_start)[later - start]
        runs = np.concatenate([waiting, geometry.runs(earlier[apart], later[apart], text.spans)], axis=2)
        chains = geometry.chains(runs)
        is_open = np.isin(chains, chains[runs[1, 1] >= stop - geometry.REACH]) & (stop < total)
        waiting = runs[:, :, is_open]
        yield runs[:, :, ~is_open], chains[~is_open]


def find(
    text: Text,
    indexed: int | None = None,
    within: bool = False,
    min_words: int = MIN_WORDS,
    advance: Callable[[float], None] = lambda words: None,
) -> Parallels:
    """The parallels whose earlier side is among the first `indexed` words; `within` a unit too, if that is asked."""
    scales, found = _Scales(text), []
    with ThreadPoolExecutor(1) as helper:  # which weighs one block while the next is chained
        weighing = helper.submit(lambda: geometry.NONE)
        for runs, chains in _chained(text, len(text.keys) if indexed is None else indexed, within):
            found.append(weighing.result())
            weighing = helper.submit(_weighed, text, scales, runs, chains, min_words)
            advance(BLOCK)
    boxes = np.concatenate([*found, weighing.result()], axis=2)
    boxes = geometry.around(boxes, geometry.overlapping(boxes, text.spans))[0]
    return Parallels(boxes, scales.words(boxes))
