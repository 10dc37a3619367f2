"""What the copies of a passage have at each place, who agrees with whom, and how each differs from the most."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, pairwise

import numpy as np

from chat_db.learners.alignment.columns import align
from chat_db.learners.alignment.likeness import (
    CACHED,
    Token,
    agree,
    agree_as_phrases,
    could_remain,
    key,
    likeness,
)

SPELLING, ABBREVIATION, UNCLEAR = "spelling", "abbreviation", "unclear"
SUBSTITUTION, OMISSION, ADDITION, TRANSPOSITION = "substitution", "omission", "addition", "transposition"
REAL = [SUBSTITUTION, OMISSION, ADDITION, TRANSPOSITION]
LOST, UNKNOWN = -1, 0  # in place of a variant's number: a lacuna, and a reading that cannot be told

LONG_GAP, OPEN_GAP = 40, 3  # words, from which an unmarked gap is a lacuna: anywhere, and at an open end
PHRASE = 5  # places over which an abbreviation or a divided word may reach
SURELY_MOVED, MOVE = 3, 4  # so many words in a row may move anywhere, and fewer so many places for each
AKIN = 0.4  # the likeness from which a word is a variant of the one opposite, and has not come from elsewhere
TRIED = 50  # places of a word, on each side

Cell = Token | None


@dataclass(frozen=True)
class Copy:
    tokens: tuple[Token, ...]
    losses: tuple[
        int, ...
    ] = ()  # before which of them something is known to be lost; their number for the end
    opens: tuple[int, ...] = ()  # the same for its ends, where it has no text beyond them
    is_fragment: bool = False  # which has no say in what most copies read
    is_whole: bool = False  # so that no gap is a lacuna, however long

    @property
    def standing(self) -> tuple:
        """An order that depends on the text alone."""
        return self.is_fragment, -len(self.tokens), self.tokens, self.losses, self.opens


@dataclass(frozen=True)
class Collation:
    """Each is copies by places."""

    words: np.ndarray  # the number of the copy's token, or -1
    variants: np.ndarray  # equal where copies agree: 1 for the reading of most, and so on; or LOST or UNKNOWN
    differences: np.ndarray  # from the reading of most; None if there is none


def _lacunae(copies: list[Copy], words: np.ndarray) -> np.ndarray:
    """A gap is one where a loss is marked, where the text breaks off, or where it is too long for a slip."""
    lost, has = np.zeros(words.shape, bool), words >= 0
    whole = has[[not each.is_fragment for each in copies]]
    usual = np.append(0, (2 * whole.sum(axis=0) >= len(whole)).cumsum())
    for row, copy in enumerate(copies):
        edges = np.concatenate([[-1], np.flatnonzero(has[row]), [has.shape[1]]])
        for before in [] if copy.is_whole else np.flatnonzero(np.diff(edges) > 1):
            gap = slice(edges[before] + 1, edges[before + 1])
            least = OPEN_GAP if before in copy.opens else LONG_GAP
            lost[row, gap] = before in copy.losses or usual[gap.stop] - usual[gap.start] >= least
    return lost


def _fits(one: Cell, other: Cell, is_damaged: bool) -> bool:
    if one is None or other is None:
        return one is other
    return agree(one, other) or (is_damaged and could_remain(one, other))


@lru_cache(CACHED)
def _grouped(readings: tuple[tuple[Cell, bool, bool], ...]) -> list[int]:
    """The variant of each reading, with whether it is damaged and whether it has a say.

    Witnesses are grouped before fragments, and words in full first. Only a witness's word in full joins two groups.
    """

    def turn(row: int) -> tuple:
        cell, is_damaged, has_say = readings[row]
        return not has_say, is_damaged, (cell.is_short, -len(cell.form)) if cell else (False, 0)

    groups: list[list[int]] = []
    for row in sorted(range(len(readings)), key=turn):
        cell, is_damaged, has_say = readings[row]
        if cell and len(cell.form) == 1 and not has_say:  # a stray letter
            continue
        fitting = [own for own in groups if any(_fits(cell, readings[each][0], is_damaged) for each in own)]
        is_sure = has_say and not (cell and cell.is_short)
        if len(fitting) == 1 or (not is_damaged and (is_sure or not fitting)):
            groups = [each for each in groups if each not in fitting]
            groups.append([row, *(each for own in fitting for each in own)])
    groups.sort(key=lambda own: (-sum(readings[each][2] for each in own), min(own)))
    numbers = {row: number for number, own in enumerate(groups, 1) for row in own}
    return [numbers.get(row, UNKNOWN) for row in range(len(readings))]


class _Table:
    def __init__(self, copies: list[Copy]) -> None:
        self.words = align([each.tokens for each in copies])
        self.cells = [
            [copy.tokens[each] if each >= 0 else None for each in row]
            for copy, row in zip(copies, self.words.tolist(), strict=True)
        ]
        self.read = [list(row) for row in self.cells]  # with each phrase as most copies divide it
        self.says = [not each.is_fragment for each in copies]
        self.damaged = [
            (np.isin(row, [at + side for at in copy.losses for side in (-1, 0)]) & (row >= 0)).tolist()
            for copy, row in zip(copies, self.words, strict=True)
        ]
        self.variants = np.where(_lacunae(copies, self.words), LOST, 1)
        self.differences = np.full(self.words.shape, None, object)
        self.extant = [np.flatnonzero(column).tolist() for column in (self.variants != LOST).T]
        self.phrases: dict[int, str] = {}  # the places at which one is abbreviated or divided otherwise
        self.split = [
            place
            for place, rows in enumerate(self.extant)
            if len({cell and cell.form for cell in (self.cells[row][place] for row in rows)}) > 1
        ]

    def group(self, places: Sequence[int]) -> None:
        for place in places:
            rows = self.extant[place]
            readings = ((self.read[row][place], self.damaged[row][place], self.says[row]) for row in rows)
            self.variants[rows, place] = _grouped(tuple(readings))

    def join_phrases(self) -> None:
        """ר"מ is רבי מאיר, and שלעץ is של עץ."""
        for pair in map(list, combinations(range(len(self.cells)), 2)):
            places = np.flatnonzero((self.words[pair] >= 0).any(axis=0))
            own, theirs = self.variants[pair][:, places]
            differs = [*((own != theirs) & (own != LOST) & (theirs != LOST)).tolist(), False]
            for start in [at for at, both in enumerate(pairwise(differs)) if all(both)]:
                for stop in range(start + 2, start + PHRASE + 1):
                    if not all(differs[start:stop]) or self._join(
                        pair, slice(places[start], places[stop - 1] + 1)
                    ):
                        break
        self.group(list(self.phrases))

    def _join(self, pair: list[int], window: slice) -> bool:
        """If the two have the same phrase there, the one that fewer go with is read as the other."""
        few, more = sorted((tuple(filter(None, self.cells[row][window])) for row in pair), key=len)
        if not (few and len(more) > 1 and agree_as_phrases(few, more)):
            return False
        variants = self.variants[:, window]
        leader, follower = sorted(
            pair,
            key=lambda row: (not self.says[row], -(variants[self.says] == variants[row]).all(axis=1).sum()),
        )
        self.read[follower][window], variants[follower] = self.read[leader][window], variants[leader]
        kind = ABBREVIATION if any(each.is_short for each in few) else SPELLING
        self.phrases |= {place: self.phrases.get(place, kind) for place in range(window.start, window.stop)}
        return True

    def name_differences(self) -> dict[int, Cell]:
        """Gives what most copies are read to have at each place where they differ."""
        usual = {}
        for place in self.split:
            variants = self.variants[:, place].tolist()
            most = [row for row in self.extant[place] if variants[row] == 1]
            forms = Counter(
                self.cells[row][place] for row in [each for each in most if self.says[each]] or most
            )
            lemma = max(forms, key=lambda cell: (forms[cell], bool(cell and not cell.is_short)), default=None)
            usual[place] = self.read[most[0]][place] if most else None
            for row in self.extant[place]:
                cell, kind = self.cells[row][place], None
                if variants[row] == UNKNOWN:
                    kind = UNCLEAR
                elif variants[row] > 1 and not (cell or self.read[row][place]):
                    kind = OMISSION
                elif variants[row] > 1:
                    kind = SUBSTITUTION if usual[place] else ADDITION
                elif not (cell and lemma):
                    kind = self.phrases.get(place) if cell or lemma else None
                elif cell.form != lemma.form:
                    kind = ABBREVIATION if cell.is_short or lemma.is_short else SPELLING
                    kind = UNCLEAR if self.damaged[row][place] and not agree(cell, lemma) else kind
                self.differences[row, place] = kind
        return usual

    def mark_moves(self, row: int, usual: dict[int, Cell]) -> None:
        """Words that a copy lacks at one place and has at another."""
        differing = [
            place
            for place in np.flatnonzero(self.variants[row] > 1).tolist()
            if not (cell := self.read[row][place])
            or not (other := usual[place])
            or likeness(cell, other) < AKIN
        ]
        own = [(place, key(cell)) for place in differing if (cell := self.read[row][place])]
        lacked = [(place, key(cell)) for place in differing if (cell := usual[place])]
        by_key, runs, moves = defaultdict(list), dict[tuple[int, int], int](), []
        for at, (_, word) in enumerate(lacked):
            by_key[word].append(at)
        for at, (place, word) in enumerate(own):
            nearest = bisect_left(by_key[word], place, key=lambda each: lacked[each][0])
            for other_at in by_key[word][max(nearest - TRIED, 0) : nearest + TRIED]:
                follows = place - own[at - 1][0] <= 2 and lacked[other_at][0] - lacked[other_at - 1][0] <= 2
                length = runs[at, other_at] = 1 + follows * runs.get((at - 1, other_at - 1), 0)
                distance = abs(place - lacked[other_at][0])
                if distance and (length >= SURELY_MOVED or distance <= MOVE * length + 1):
                    moves.append((-length, distance, at, other_at))
        taken: set[tuple[bool, int]] = set()
        for length, _, at, other_at in sorted(moves):
            ends = (True, own, at), (False, lacked, other_at)
            both = {
                (side, words[last + back][0]) for side, words, last in ends for back in range(0, length, -1)
            }
            if taken.isdisjoint(both):
                taken |= both
        self.differences[row, [place for _, place in taken]] = TRANSPOSITION


def collate(copies: Sequence[Copy]) -> Collation:
    """The order in which the copies are given changes only the order of the rows."""
    order = sorted(range(len(copies)), key=lambda each: copies[each].standing)
    table = _Table([copies[each] for each in order])
    table.group(table.split)
    table.join_phrases()
    usual = table.name_differences()
    for row in range(len(copies)):
        table.mark_moves(row, usual)
    given = np.argsort(order)
    return Collation(table.words[given], table.variants[given], table.differences[given])
