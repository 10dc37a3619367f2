"""Texts as the verifier sees them: no longer than it needs, and without the words of other authors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from chat_db.errors import ChatDbError
from chat_db.studies.authorship import tokens
from chat_db.studies.authorship.quotations import Quotations
from chat_db.studies.authorship.style.counts import FAMILIES, SAMPLE_SIZE, Text
from chat_db.studies.authorship.tokens import COPY_SHARE, PLACE
from chat_db.studies.core.corpus import SPANS, Corpus

EXCERPTS, EXCERPT_SIZE = 20, 2000
BORROWING = 0.02  # of a text's own words; two works that share less have only common phrases in common


@dataclass(frozen=True)
class Texts:
    works: list[str]
    texts: list[Text]
    shared: np.ndarray  # [i, j]: the share of one of the two that is in the other too, whichever is larger
    features: pl.DataFrame  # the family and feature of each column
    passages: list[Text]  # further texts with the same columns

    @cached_property
    def copies(self) -> np.ndarray:
        return self.shared >= COPY_SHARE


def excerpts(corpus: Corpus, texts: pl.DataFrame, count: int, size: int) -> pl.DataFrame:
    """The spans of each text, or of `count` evenly spaced samples of it, with its `work`."""
    cut = corpus.query(f"from sample_spans({size}, spans := {SPANS}) order by preceding_tokens", texts)
    samples = pl.col("sample").max().over("unit") + 1
    chosen = cut.filter(pl.col("sample") * count % samples < count)
    works = texts.select("unit", "work").unique(maintain_order=True)
    return works.join(chosen, on="unit", maintain_order="left_right")


def _shares(within: pl.DataFrame, among: pl.DataFrame, units: list[int]) -> np.ndarray:
    """[i, j]: the share of one text's tokens that are in the other too, whichever of the two is larger."""
    number = pl.col("^.*unit$").replace_strict(units, range(len(units)))
    shared = np.diag(np.bincount(among.select(number)["unit"], minlength=len(units)))
    np.add.at(shared, tuple(within.select(number).to_numpy().T), 1)
    shares = shared / np.maximum(shared.diagonal(), 1)[:, None]
    return np.maximum(shares, shares.T)


def read(
    corpus: Corpus,
    texts: pl.DataFrame,
    quotations: Quotations,
    name: str = "main",
    passages: pl.DataFrame | None = None,
) -> Texts:
    """Quotations are left out, and so is what one of the works borrows from another, unless it is a copy.

    The texts are spans with a unit for each `work`. `passages` are further spans, with other units.
    """
    chosen = excerpts(corpus, texts, EXCERPTS, EXCERPT_SIZE)
    works = dict(chosen.select("unit", "work").iter_rows())
    units, every, own = list(works), tokens.of_spans(chosen), tokens.unquoted(corpus, chosen, quotations)
    elsewhere = tokens.elsewhere(corpus, every)
    shared = _shares(elsewhere, every, units)
    borrowed = _shares(elsewhere.join(own, on=PLACE, how="semi"), own, units)
    pairs = np.array(units)[np.argwhere((borrowed >= BORROWING) & (shared < COPY_SHARE))]
    left_out = elsewhere.join(
        pl.DataFrame(pairs, ["unit", "other_unit"], orient="row"), ["unit", "other_unit"]
    )
    own = own.join(left_out, on=PLACE, how="anti", maintain_order="left")
    if own.is_empty():
        raise ChatDbError("Nothing is left of these works when the text that they share is taken out.")
    if passages is not None:
        own = pl.concat([own, tokens.unquoted(corpus, passages, quotations)])
        units += passages["unit"].unique(maintain_order=True).to_list()
    found, features = tokens.counted(corpus, own, units, FAMILIES, SAMPLE_SIZE, name)
    return Texts(list(works.values()), found[: len(works)], shared, features, found[len(works) :])
