"""Reads works from end to end, and looks for their seams. Every study that does so asks here."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from chat_db.studies.authorship import sources, tokens
from chat_db.studies.authorship.model import Model
from chat_db.studies.authorship.seams.contrast import SHORTEST, Window
from chat_db.studies.authorship.seams.placing import PIECE_SIZE, PIECES, place
from chat_db.studies.authorship.seams.search import Search
from chat_db.studies.authorship.style.counts import SAMPLE_SIZE, STYLE_FAMILIES, Selection, Text
from chat_db.studies.core.corpus import SPAN, Corpus
from chat_db.threads import algebra_on_one_core

MIN_WORDS = 2 * SHORTEST * SAMPLE_SIZE
WORDS_AT_ONCE = 500_000  # of several works, which bounds the memory


@dataclass(frozen=True)
class Quotation:
    first: int
    last: int
    source: str


class Scan:
    """One text and its seams. A token's *number* is its place in the text, from 1.

    Attributes:
        spans: The text's, each with the number of its `first_word`.
        own: The tokens that are no quotation of the Bible or the Talmud.
        pieces: The author's own words, by all their features. `select` gives them by those of the reference.
        kept: Which of the pieces of `own` those are.
        numbers: The number at which each piece begins, and that after the last.
        bounds: The number at which each stretch begins, and that after the last.
        quotations: Insertions that were left out, since another work of the warehouse has them.
    """

    def __init__(
        self,
        corpus: Corpus,
        spans: pl.DataFrame,
        own: pl.DataFrame,
        pieces: Text,
        select: Selection,
        model: Model,
    ) -> None:
        self.work: str = spans["work"][0]
        self.spans = spans.with_columns(first_word=pl.col("length").cum_sum() - pl.col("length") + 1)
        self.length = int(spans["length"].sum())
        self.own, self.pieces, self.select = own, pieces, select
        self.kept = np.arange(len(pieces))
        placed = own.join(
            self.spans.select("document_id", "first_word"), "document_id", maintain_order="left"
        )
        numbers = (placed["first_word"] + placed["position"] - 1).to_numpy()
        self.numbers = np.concatenate([[1], numbers[pieces.lengths.cumsum()[:-1]], [self.length + 1]])
        self.search = Search(pieces, select, model.verifier, model.seams)
        self.quotations = list(self._quotations(corpus))
        if self.quotations:
            inside = [(self.numbers >= each.first) & (self.numbers <= each.last) for each in self.quotations]
            kept = ~np.any(inside, axis=0)
            self.kept = np.flatnonzero(kept[:-1])
            self.pieces, self.numbers = pieces[self.kept], self.numbers[kept]
            self.search = Search(self.pieces, select, model.verifier, model.seams)
        self.bounds = [1, *self._first_words(corpus), self.length + 1]

    def _first_words(self, corpus: Corpus) -> Iterator[int]:
        """A seam is placed once more, in the text as it stands: a quotation near it goes with the side that it is like.

        The starts of passages are together as likely as all other places.
        """
        if not self.search.seams:
            return
        every, starts = tokens.of_spans(self.spans), self.spans["first_word"].to_numpy()[1:]
        (pieces,), _ = tokens.counted(corpus, every, [every["unit"][0]], STYLE_FAMILIES, PIECE_SIZE, None)
        numbers = np.append(0, pieces.lengths.cumsum()) + 1
        nearest = np.interp(starts, numbers, range(len(numbers))).round().astype(int)
        numbers[nearest] = starts
        priors = 1 / len(numbers) + np.bincount(nearest, minlength=len(numbers)) / max(len(starts), 10)
        for seam in self.search.seams:
            low, high = self.numbers.take(
                [seam.place.earliest - PIECES, seam.place.latest + PIECES], mode="clip"
            )
            window = np.searchsorted(numbers, self.numbers[np.multiply(seam.window, PIECES)]) // PIECES
            is_near = (numbers >= low) & (numbers <= high)
            yield int(numbers[place(pieces, Window(*window), np.where(is_near, priors, 1e-300)).piece])

    def limits(self, at: int) -> tuple[int, int]:
        """The earliest and the latest number of a seam. A piece is not looked into."""
        (_, earliest, latest), first = self.search.seams[at].place, self.bounds[at + 1]
        return min(int(self.numbers[earliest - 1]) + 1, first), max(int(self.numbers[latest + 1]) - 1, first)

    def between(self, first: int, end: int) -> pl.DataFrame:
        """The spans from one number up to another."""
        start = pl.col("first_word") - 1
        ends = {
            "first_position": (first - start).clip(1),
            "last_position": pl.min_horizontal(end - 1 - start, "length"),
        }
        length = pl.col("last_position") - pl.col("first_position") + 1
        clipped = self.spans.with_columns(each.cast(pl.Int32).alias(name) for name, each in ends.items())
        return clipped.with_columns(length=length.cast(self.spans.schema["length"])).filter(
            pl.col("length") > 0
        )

    def at(self, number: int) -> dict:
        """Where a token is."""
        row = self.spans.row(self.spans["first_word"].search_sorted(number, "right") - 1, named=True)
        position = int(number - row["first_word"] + 1)
        return {name: row[name] for name in ("passage", "document_id")} | {
            "position": position,
            "word_number": int(number),
        }

    def _quotations(self, corpus: Corpus) -> Iterator[Quotation]:
        """What lies between two stretches of one hand, and is in another work where they are not."""
        bounds = self.numbers[[0, *(each.place.piece for each in self.search.seams), -1]].tolist()
        hands, stretches = self.search.hands, list(pairwise(bounds))
        for at in range(1, len(hands) - 1):
            before, inside, after = (self.between(*each) for each in stretches[at - 1 : at + 2])
            if hands[at - 1] == hands[at + 1] and (
                source := sources.of(corpus, inside, pl.concat([before, after]))
            ):
                yield Quotation(stretches[at][0], stretches[at][1] - 1, source)


def scan(corpus: Corpus, texts: pl.DataFrame, model: Model, matrix: str | None = None) -> Iterator[Scan]:
    """Of each work in the spans that has words enough of its own."""
    texts = texts.select(*SPAN, "work", "witness", "passage", "length").filter(
        pl.col("length").sum().over("unit") >= MIN_WORDS
    )
    batch = pl.col("length").cum_sum().max().over("unit") // WORDS_AT_ONCE
    for _, some in texts.group_by(batch.alias("batch"), maintain_order=True):
        own = tokens.unquoted(corpus, some, model.quotations, scraps=False)
        units = own.filter(pl.len().over("unit") >= MIN_WORDS)["unit"].unique(maintain_order=True).to_list()
        if not units:
            continue
        counted, features = tokens.counted(corpus, own, units, STYLE_FAMILIES, PIECE_SIZE, matrix)
        select = Selection(features, model.reference.features)
        for unit, pieces in zip(units, counted, strict=True):
            with algebra_on_one_core():
                found = Scan(corpus, some.filter(unit=unit), own.filter(unit=unit), pieces, select, model)
            yield found
