"""Sets a parallel apart if too little of it is left without what a source has, or what recurs everywhere."""

import numpy as np
import polars as pl

from chat_db.learners.alignment import seeds
from chat_db.learners.alignment.finder import MIN_WORDS, Parallels
from chat_db.studies.authorship import model, tokens
from chat_db.studies.authorship.quotations import TALMUD_RUN, VERSE_RUN
from chat_db.studies.core.corpus import TOKENS_A_QUERY
from chat_db.studies.core.running import Running
from chat_db.studies.core.synopses import DIRECT, FORMULA, KINDS, QUOTATION
from chat_db.studies.reuse.ranks import Rank

OWN_SHARE, OWN_WORDS = 0.25, 50  # of a parallel's words, either of which is enough to be left
STOCK_RUN, STOCK_PLACES, LONGEST_FORMULA = 4, 8, 30
SOURCE_STOCK = {
    Rank.MISHNAH: 3,
    Rank.TALMUD: STOCK_PLACES,
}  # places in a source, from which no one of them is quoted
# After the sources of a rank, the runs that chat-db knows by itself, and what they are called
SHIPPED = {Rank.BIBLE: (VERSE_RUN, "Bible"), Rank.MIDRASH: (TALMUD_RUN, "Mishnah or Bavli")}
_SURE = 100  # percent
_CHUNK = 200_000  # parallels


def _explained(shares: np.ndarray, found: Parallels, sides: np.ndarray | None = None) -> np.ndarray:
    """Whether too few of each one's words are left without a percentage of each word; on either side, or on one."""
    before = np.append(0, shares.cumsum(dtype=np.int64))
    taken = (before[found.boxes[1] + 1] - before[found.boxes[0]]) / _SURE
    own = found.words - (taken.max(axis=0) if sides is None else np.choose(sides, taken))
    return (own < np.clip(OWN_SHARE * found.words, MIN_WORDS, OWN_WORDS)) & (
        own < found.words * (1 - OWN_SHARE)
    )


def _known(running: Running, run: int) -> np.ndarray:
    hashes, parts = tokens.hashes(running.vocabulary).to_numpy(), len(running.entries) // TOKENS_A_QUERY + 1
    return np.concatenate(
        [
            model.shipped_quotations().quoted(hashes[each], (run,))
            for each in np.array_split(running.entries, parts)
        ]
    )


def _stock(keys: np.ndarray, counted: np.ndarray, places: int) -> np.ndarray:
    """100 for the words in a run that is at so many places among the counted words."""
    runs = seeds.hashes([np.roll(keys, -offset) for offset in range(STOCK_RUN)])
    ordered = np.sort(runs[counted])
    common = ordered[places - 1 :][ordered[places - 1 :] == ordered[: 1 - places]]
    starts = pl.Series(runs).is_in(pl.Series(common).unique().implode()).to_numpy()
    return np.logical_or.reduce([np.roll(starts, offset) for offset in range(STOCK_RUN)]) * np.uint8(_SURE)


class _Quoted:
    """How surely each word is a quotation of the sources so far, and of which stretch of one."""

    def __init__(self, running: Running, found: Parallels) -> None:
        self.shares = np.zeros(len(running.entries), np.uint8)
        self._longest = np.zeros(len(running.entries), np.int64)  # a parallel's words, and its number from 1
        self._found, self._spans = found, running.text.spans
        self._sides = np.zeros(len(found.words), np.int8)  # of each, the source's

    def add(self, rows: np.ndarray, source_side: int) -> None:
        self._sides[rows] = source_side
        for chunk in np.array_split(rows, len(rows) // _CHUNK + 1):
            (first, last), words = self._found.boxes[:, 1 - source_side, chunk], self._found.words[chunk]
            lengths = last - first + 1
            places = seeds.ranges(first, lengths)
            np.maximum.at(self.shares, places, (_SURE * words // lengths).astype(np.uint8).repeat(lengths))
            np.maximum.at(self._longest, places, (words.astype(np.int64) << 32 | chunk + 1).repeat(lengths))

    def source_spans(self, boxes: np.ndarray) -> np.ndarray:
        """That of the longest quotation at the middle of each parallel, or else beside it; -1 if there is none."""
        rows = np.zeros(boxes.shape[2], int)
        for eighth in (4, 3, 5, 2, 6, 1, 7):
            longest = self._longest[boxes[0] + (boxes[1] - boxes[0]) * eighth // 8].max(axis=0)
            rows = np.where(rows > 0, rows, longest & (2**32 - 1))
        return np.where(rows > 0, self._spans[self._found.boxes[0, self._sides[rows - 1], rows - 1]], -1)


class _Sorting:
    """Goes through the ranks from the oldest, so that the oldest source that suffices is the one named."""

    def __init__(self, running: Running, found: Parallels) -> None:
        self._running, self._found, self._quoted = running, found, _Quoted(running, found)
        self._ranks = running.spans["rank"].to_numpy()[running.text.spans]
        self._sides = self._ranks[found.boxes[0]]
        self._limits = np.array([each.limit for each in Rank], np.int8)[self._sides]
        self.kinds = np.full(len(found.words), KINDS.index(DIRECT), np.uint8)
        self.source_spans, self.source_ranks = (
            np.full(len(found.words), -1, np.int32),
            np.zeros_like(self.kinds),
        )
        limit = self._limits.min(axis=0)
        for rank in Rank:
            self._formulas(self._direct(limit == rank), rank)
            self._quotations(self._direct(limit > rank), rank)

    def _direct(self, among: np.ndarray) -> np.ndarray:
        return np.flatnonzero(among & (self.kinds == KINDS.index(DIRECT)))

    def _quote(self, rows: np.ndarray, rank: int) -> None:
        self.kinds[rows], self.source_ranks[rows] = KINDS.index(QUOTATION), rank
        self.source_spans[rows] = self._quoted.source_spans(self._found.boxes[:, :, rows])

    def _formulas(self, rows: np.ndarray, rank: Rank) -> None:
        """Only works as old as the older side count: a verse is no formula for being quoted often."""
        if len(rows := rows[self._found.words[rows] <= LONGEST_FORMULA]):
            found, sides = self._found[rows], self._sides[:, rows]
            stock = _stock(self._running.text.keys, self._ranks <= sides.min(axis=0).max(), STOCK_PLACES)
            self._quote(
                rows[_explained(np.maximum(self._quoted.shares, stock), found, sides.argmin(axis=0))],
                max(rank - 1, 0),
            )
            self.kinds[rows[_explained(stock, found, sides.argmin(axis=0))]] = KINDS.index(FORMULA)

    def _quotations(self, rows: np.ndarray, rank: Rank) -> None:
        if not len(rows) or not (rank in SHIPPED or (self._sides == rank).any()):
            return
        for side in (0, 1):
            self._quoted.add(
                np.flatnonzero((self._sides[side] == rank) & (self._limits[1 - side] > rank)), side
            )
        if rank in SHIPPED:
            self._quoted.shares[_known(self._running, SHIPPED[rank][0])] = _SURE
        rows = rows[_explained(self._quoted.shares, self._found[rows])]
        self._quote(rows, rank)
        if rank in SOURCE_STOCK and len(rows := rows[self._found.words[rows] <= LONGEST_FORMULA]):
            stock = _stock(self._running.text.keys, self._ranks == rank, SOURCE_STOCK[rank])
            self.kinds[rows[_explained(stock, self._found[rows])]] = KINDS.index(FORMULA)


def of(running: Running, found: Parallels) -> pl.DataFrame:
    """Each one's kind, source and source_passage. The spans have a `rank`."""
    told = _Sorting(running, found)
    kind = pl.Series(KINDS, dtype=pl.Enum(KINDS)).gather(told.kinds)
    spans = pl.Series(told.source_spans).replace(-1, None).set(kind != QUOTATION, None)
    shipped = pl.Series(
        [SHIPPED[max(each for each in SHIPPED if each <= rank)][1] for rank in Rank], dtype=pl.Categorical
    )
    unnamed = shipped.gather(pl.Series(told.source_ranks).set(kind != QUOTATION, None))
    source, passage = (running.spans[name].gather(spans) for name in ("work", "passage"))
    return pl.DataFrame({"kind": kind, "source": source.fill_null(unnamed), "source_passage": passage})
