"""Texts as the verifier sees them: no longer than it needs, and without the words of other authors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
import xxhash

from chat_db.errors import ChatDbError
from chat_db.learners.verifier.counts import FAMILIES, SAMPLE_SIZE, Text
from chat_db.learners.verifier.quotations import Quotations
from chat_db.studies.core.corpus import SPANS, Corpus, id_list, spans

EXCERPTS, EXCERPT_SIZE = 20, 2000
SHARED_RUN = 5  # words
BORROWING = 0.02  # of a text's own words; two works that share less have only common phrases in common
COPY_SHARE = 2 / 3
_PLACE = ["document_id", "position"]


@dataclass(frozen=True)
class Texts:
    works: list[str]
    texts: list[Text]
    shared: np.ndarray  # [i, j]: the share of one of the two that is in the other too, whichever is larger
    features: dict[str, pl.Series]  # each family's, by column
    passages: list[Text]  # further texts with the same columns

    @cached_property
    def copies(self) -> np.ndarray:
        return self.shared >= COPY_SHARE


def excerpts(corpus: Corpus, documents: pl.DataFrame, count: int, size: int) -> pl.DataFrame:
    """The spans of each work, or of `count` evenly spaced samples of it, with its name."""
    whole = spans(documents, "work")
    cut = corpus.query(f"from sample_spans({size}, spans := {SPANS}) order by preceding_tokens", whole)
    samples = pl.col("sample").max().over("unit") + 1
    chosen = cut.filter(pl.col("sample") * count % samples < count)
    works = whole.select("unit", "work").unique(maintain_order=True)
    return works.join(chosen, on="unit", maintain_order="left_right")


def _tokens(runs: pl.DataFrame, first: str = "first_position") -> pl.DataFrame:
    every = runs.with_columns(position=pl.int_ranges(first, pl.col("last_position") + 1, dtype=pl.Int32))
    return every.select(pl.col("^.*unit$"), *_PLACE).explode("position", empty_as_null=False)


def _as_spans(tokens: pl.DataFrame) -> pl.DataFrame:
    """Tokens in reading order, joined wherever they follow each other."""
    breaks = (pl.col("position").diff() != 1) | (pl.struct("unit", "document_id").rle_id().diff() != 0)
    ends = {"first_position": pl.col("position").min(), "last_position": pl.col("position").max()}
    runs = tokens.group_by(span=breaks.fill_null(True).cum_sum(), maintain_order=True)
    return runs.agg(pl.col("unit", "document_id").first(), **ends).drop("span")


def hashed_words(corpus: Corpus, texts: pl.DataFrame) -> pl.DataFrame:
    """The words of some spans in reading order, each with a `hash` that is the same on every machine."""
    query = f"""
        select unit, words.document_id, position, part, word
        from words inner join store.listed_spans({SPANS}) as chosen
            on words.document_id = chosen.document_id and position between first_position and last_position
        where list_contains({id_list(texts)}, words.document_id)
    """
    words = corpus.query(query, texts)
    distinct = words.select(pl.col("word").unique())
    hashes = pl.Series(
        "hash", [xxhash.xxh3_64_intdigest(each.encode()) for each in distinct["word"]], pl.UInt64
    )
    words = words.join(distinct.with_columns(hashes), "word").drop("word").sort("position", "part")
    order = texts.select("unit", "document_id").unique(maintain_order=True)
    return order.join(words, ["unit", "document_id"], maintain_order="left_right")


def _unquoted(corpus: Corpus, texts: pl.DataFrame, quotations: Quotations) -> pl.DataFrame:
    """The tokens that are no quotation. A text that is mostly one is a source itself, and stays whole."""
    words = hashed_words(corpus, texts)
    words = words.with_columns(quoted=quotations.quoted(words["hash"].to_numpy()))
    quoted = words.filter(pl.col("quoted") & (pl.col("quoted").mean().over("unit") < COPY_SHARE))
    return _tokens(texts).join(quoted, on=_PLACE, how="anti", maintain_order="left")


def _counted(
    corpus: Corpus, tokens: pl.DataFrame, units: list[int], name: str
) -> tuple[list[Text], dict[str, pl.Series]]:
    matrix = corpus.matrix(_as_spans(tokens), FAMILIES, SAMPLE_SIZE, name)
    families = {family: matrix.of([family]) for family in FAMILIES}
    everything = Text(
        {name: own.frequencies for name, own in families.items()}, matrix.samples["length"].to_numpy()
    )
    runs = matrix.samples.with_row_index().group_by("document_id").agg(pl.col("index").min(), pl.len())
    rows = {unit: slice(first, first + count) for unit, first, count in runs.iter_rows()}
    texts = [everything[rows.get(unit, slice(0))] for unit in units]
    return texts, {name: own.features["feature"] for name, own in families.items()}


def _shares(within: pl.DataFrame, tokens: pl.DataFrame, units: list[int]) -> np.ndarray:
    """[i, j]: the share of one text's tokens that are in the other too, whichever of the two is larger."""
    number = pl.col("^.*unit$").replace_strict(units, range(len(units)))
    shared = np.diag(np.bincount(tokens.select(number)["unit"], minlength=len(units)))
    np.add.at(shared, tuple(within.select(number).to_numpy().T), 1)
    shares = shared / np.maximum(shared.diagonal(), 1)[:, None]
    return np.maximum(shares, shares.T)


def read(
    corpus: Corpus,
    documents: pl.DataFrame,
    quotations: Quotations,
    name: str = "main",
    passages: pl.DataFrame | None = None,
) -> Texts:
    """Quotations are left out, and so is what one of the works borrows from another, unless it is a copy.

    `passages` are spans whose units are below 0.
    """
    chosen = excerpts(corpus, documents, EXCERPTS, EXCERPT_SIZE)
    works = dict(chosen.select("unit", "work").iter_rows())
    units, tokens, own = list(works), _tokens(chosen), _unquoted(corpus, chosen, quotations)
    columns = "unit, other_unit, document_id, position, last_position"
    query = f"select {columns} from alignments({SPANS}, min_words := {SHARED_RUN}, repeats := false)"
    elsewhere = _tokens(corpus.query(query, _as_spans(tokens)), "position").unique()
    shared = _shares(elsewhere, tokens, units)
    borrowed = _shares(elsewhere.join(own, on=_PLACE, how="semi"), own, units)
    pairs = np.array(units)[np.argwhere((borrowed >= BORROWING) & (shared < COPY_SHARE))]
    left_out = elsewhere.join(
        pl.DataFrame(pairs, ["unit", "other_unit"], orient="row"), ["unit", "other_unit"]
    )
    own = own.join(left_out, on=_PLACE, how="anti", maintain_order="left")
    if own.is_empty():
        raise ChatDbError("Nothing is left of these works when the text that they share is taken out.")
    if passages is not None:
        own = pl.concat([own, _unquoted(corpus, passages, quotations)])
        units += passages["unit"].unique(maintain_order=True).to_list()
    texts, features = _counted(corpus, own, units, name)
    return Texts(list(works.values()), texts[: len(works)], shared, features, texts[len(works) :])
