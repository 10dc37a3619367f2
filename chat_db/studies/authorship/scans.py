"""Reads works from end to end, and looks for their seams. Every study that does so asks here."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from chat_db.learners.seams.contrast import SHORTEST
from chat_db.learners.seams.placing import PIECE_SIZE, PIECES, in_samples
from chat_db.learners.seams.printing import Choices, Turn
from chat_db.learners.seams.search import Search
from chat_db.learners.verifier.comparison import Comparison
from chat_db.learners.verifier.counts import FAMILIES, SAMPLE_SIZE, Text
from chat_db.studies.authorship import models, sources, tokens
from chat_db.studies.core.corpus import TOKENS_A_QUERY, Corpus, id_list

FORMS = "forms"
MIN_WORDS = 2 * SHORTEST * SAMPLE_SIZE


@dataclass(frozen=True)
class Quotation:
    first: int
    last: int
    source: str


class Scan:
    """One text and its seams. A token's *number* is its place in the text, from 1.

    Attributes:
        spans: The text's, each with the number of its `first_word`.
        pieces: The author's own words.
        numbers: The number at which each piece begins, and that after the last.
        quotations: Insertions that were left out, since another work of the warehouse has them.
        printing: By the piece at which the printer's habits change, the forms that turn there.
    """

    def __init__(
        self,
        corpus: Corpus,
        spans: pl.DataFrame,
        own: pl.DataFrame,
        pieces: Text,
        features: dict[str, pl.Series],
        comparison: Comparison,
    ) -> None:
        self.work: str = spans["work"][0]
        self.spans = spans.with_columns(first_word=pl.col("length").cum_sum() - pl.col("length") + 1)
        self.length = int(spans["length"].sum())
        self.features, self.comparison = features, comparison
        self.pieces = pieces
        self.numbers, priors = self._numbered(own, pieces.lengths)
        self.search = Search(pieces, priors, comparison, models.seams())
        self.quotations = list(self._quotations(corpus))
        if self.quotations:
            inside = [(self.numbers >= each.first) & (self.numbers <= each.last) for each in self.quotations]
            kept = ~np.any(inside, axis=0)
            self.pieces, self.numbers = pieces[np.flatnonzero(kept[:-1])], self.numbers[kept]
            self.search = Search(self.pieces, priors[kept], comparison, models.seams())
        self.printing = self._printing(corpus)

    def _numbered(self, own: pl.DataFrame, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pieces' numbers, and their priors: as much for the starts of passages as for all other words."""
        placed = own.join(
            self.spans.select("document_id", "first_word"), "document_id", maintain_order="left"
        )
        numbers = np.append(placed["first_word"] + placed["position"] - 1, self.length + 1)
        bounds, starts = np.append(0, lengths.cumsum()), self.spans["first_word"].to_numpy()[1:]
        resumed = np.searchsorted(numbers, starts)
        nearest = np.interp(resumed, bounds, range(len(bounds))).round().astype(int)
        is_own = numbers[resumed] - starts <= PIECE_SIZE  # or else the passage opens with a long quotation
        numbers = numbers[bounds]
        priors = np.gradient(numbers) / self.length + np.bincount(nearest, minlength=len(bounds)) / max(
            len(starts), 10
        )
        numbers[nearest[is_own]] = starts[is_own]
        numbers[[0, -1]] = 1, self.length + 1
        return numbers, priors

    @property
    def bounds(self) -> list[int]:
        """The number at which each stretch begins, and that after the last."""
        return [1, *(int(self.numbers[each.place.piece]) for each in self.search.seams), self.length + 1]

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
        place = {"passage": row["passage"], "document_id": row["document_id"]}
        return place | {"position": int(number - row["first_word"] + 1), "word_number": int(number)}

    def _quotations(self, corpus: Corpus) -> Iterator[Quotation]:
        """What lies between two stretches of one hand, and is in another work where they are not."""
        hands, stretches = self.search.hands(), list(pairwise(self.bounds))
        for at in range(1, len(hands) - 1):
            before, inside, after = (self.between(*each) for each in stretches[at - 1 : at + 2])
            if hands[at - 1] == hands[at + 1] and (
                source := sources.of(corpus, inside, pl.concat([before, after]))
            ):
                yield Quotation(stretches[at][0], stretches[at][1] - 1, source)

    def _printing(self, corpus: Corpus) -> dict[int, list[Turn]]:
        query = f"""
            select form as feature, arg_max(word, (length(word), word)) as word from tokens
            where list_contains({id_list(self.spans)}, document_id) group by form
        """
        words = (
            self.features[FORMS]
            .to_frame()
            .join(corpus.query(query), "feature", "left", maintain_order="left")
        )
        samples = in_samples(self.pieces)
        counts = (samples.frequencies[FORMS] * samples.lengths[:, None]).tocsr()
        choices = Choices(
            counts, words["feature"].to_list(), words["word"].fill_null(words["feature"]).to_list()
        )
        return {cut * PIECES: turns for cut, turns in choices.changes().items()}


def scan(corpus: Corpus, texts: pl.DataFrame, matrix: str | None = None) -> Iterator[Scan]:
    """Of each work in the spans that has words enough of its own. They are read a few at a time."""
    texts = texts.filter(pl.col("length").sum().over("unit") >= MIN_WORDS)
    known, batch = models.background(), pl.col("length").cum_sum().max().over("unit") * 3 // TOKENS_A_QUERY
    for _, some in texts.group_by(batch.alias("batch"), maintain_order=True):
        own = tokens.unquoted(corpus, some, models.quotations(), scraps=False)
        units = own.filter(pl.len().over("unit") >= MIN_WORDS)["unit"].unique(maintain_order=True).to_list()
        if not units:
            continue
        counted, features = tokens.counted(corpus, own, units, [*FAMILIES, FORMS], PIECE_SIZE, matrix)
        comparison = Comparison(known.over(features))
        for unit, pieces in zip(units, counted, strict=True):
            yield Scan(corpus, some.filter(unit=unit), own.filter(unit=unit), pieces, features, comparison)
