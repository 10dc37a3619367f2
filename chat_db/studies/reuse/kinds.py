"""Sets a parallel apart if too little of it is left without what a source has, or what recurs everywhere."""

import numpy as np
import polars as pl

from chat_db.learners.alignment import seeds
from chat_db.learners.alignment.finder import MIN_WORDS, Parallels
from chat_db.learners.verifier.quotations import TALMUD_RUN, VERSE_RUN
from chat_db.studies.authorship import models, tokens
from chat_db.studies.core.corpus import TOKENS_A_QUERY
from chat_db.studies.core.running import Running
from chat_db.studies.core.synopses import DIRECT, FORMULA, QUOTATION
from chat_db.studies.reuse.ranks import Rank

OWN_SHARE, OWN_WORDS = 0.25, 50  # of a parallel's words, either of which is enough to be left
STOCK_RUN, STOCK_PLACES, LONGEST_FORMULA = 4, 8, 30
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
        [models.quotations().quoted(hashes[each], (run,)) for each in np.array_split(running.entries, parts)]
    )


def _stock(keys: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """The words in a run that is at many places among the counted words."""
    runs = seeds.hashes([np.roll(keys, -offset) for offset in range(STOCK_RUN)])
    ordered = np.sort(runs[counted])
    common = ordered[STOCK_PLACES - 1 :][ordered[STOCK_PLACES - 1 :] == ordered[: 1 - STOCK_PLACES]]
    starts = pl.Series(runs).is_in(pl.Series(common).unique().implode()).to_numpy()
    return np.logical_or.reduce([np.roll(starts, offset) for offset in range(STOCK_RUN)])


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
        for quarter in (2, 1, 3):
            longest = self._longest[boxes[0] + (boxes[1] - boxes[0]) * quarter // 4].max(axis=0)
            rows = np.where(rows > 0, rows, longest & (2**32 - 1))
        return np.where(rows > 0, self._spans[self._found.boxes[0, self._sides[rows - 1], rows - 1]], -1)


def of(running: Running, found: Parallels) -> pl.DataFrame:
    """Each one's kind, source and source_passage. The spans have a `rank`, and the oldest source that suffices is named."""
    ranks = running.spans["rank"].to_numpy().astype(np.int8)[running.text.spans]
    sides = ranks[found.boxes[0]]
    limits = np.array([each.limit for each in Rank], np.int8)[sides]
    limit, quoted = limits.min(axis=0), _Quoted(running, found)
    kinds, sources = np.zeros(len(limit), np.uint8), np.full(len(limit), -1, np.int32)
    unnamed = np.zeros(len(limit), np.uint8)
    for rank in Rank:
        if len(rows := np.flatnonzero((limit == rank) & (kinds == 0) & (found.words <= LONGEST_FORMULA))):
            # Only in works as old as the older side: a verse is no formula for being quoted often.
            stock = _stock(running.text.keys, ranks <= max(rank, sides[:, rows].min(axis=0).max()))
            shares = np.maximum(quoted.shares, stock * np.uint8(_SURE))
            kinds[rows] = 2 * _explained(shares, found[rows], sides[:, rows].argmin(axis=0))
        if len(rows := np.flatnonzero((limit > rank) & (kinds == 0))):
            for side in (0, 1):
                quoted.add(np.flatnonzero((sides[side] == rank) & (limits[1 - side] > rank)), side)
            if rank in SHIPPED:
                quoted.shares[_known(running, SHIPPED[rank][0])] = _SURE
            rows = rows[_explained(quoted.shares, found[rows])]
            kinds[rows], sources[rows], unnamed[rows] = 1, quoted.source_spans(found.boxes[:, :, rows]), rank
    named = running.spans.select(source="work", source_passage="passage").select(
        pl.all().gather(pl.Series(sources).replace(-1, None))
    )
    shipped = pl.Series([SHIPPED[max(each for each in SHIPPED if each <= rank)][1] for rank in Rank]).gather(
        unnamed
    )
    return named.with_columns(
        source=pl.when(pl.Series(kinds == 1)).then(pl.coalesce("source", shipped)),
        kind=pl.Series([DIRECT, QUOTATION, FORMULA]).gather(kinds),
    )
