"""Works as the verifier sees them: no longer than it needs, and without what they share word for word."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from chat_db.errors import ChatDbError
from chat_db.learners.verifier.comparison import TOP
from chat_db.learners.verifier.counts import SAMPLE_SIZE, Text, joined
from chat_db.studies.core.corpus import SPANS, Corpus, spans

EXCERPTS, EXCERPT_SIZE = 20, 2000
MAX_WORDS = EXCERPTS * EXCERPT_SIZE
SHARED_RUN = 5  # words
COPY_SHARE = 2 / 3


@dataclass(frozen=True)
class Texts:
    works: list[str]
    texts: list[Text]
    shared: np.ndarray  # [i, j]: the share of one of the two that is in the other too, whichever is larger
    features: dict[str, pl.Series]  # each family's, by column

    @property
    def copies(self) -> np.ndarray:
        return self.shared >= COPY_SHARE

    def with_pool(self, questioned: str, author: str, members: list[str]) -> tuple["Texts", list[str]]:
        """The questioned work, the author's works as one text, and the rest; and which of his works those are.

        Each is thinned alike, and copies of the questioned work or of each other are left out.
        """
        own = [self.works.index(work) for work in [questioned, *members]]
        used = [each for at, each in enumerate(own) if at and not self.copies[each, own[:at]].any()]
        used = used or own[1:]
        pool = joined([self.texts[each] for each in used])
        kept = round(len(pool.lengths) * min(1, MAX_WORDS / max(pool.length, 1)))
        groups = [own[:1], used, *([each] for each in range(len(self.works)) if each not in own)]
        shared = np.array([[self.shared[np.ix_(one, other)].max() for other in groups] for one in groups])
        works, texts = [self.works[group[0]] for group in groups], [self.texts[group[0]] for group in groups]
        works[1], texts[1] = author, pool[np.arange(kept) * len(pool.lengths) // max(kept, 1)]
        return Texts(works, texts, shared, self.features), [self.works[each] for each in used]


def excerpts(corpus: Corpus, documents: pl.DataFrame, count: int, size: int) -> pl.DataFrame:
    """The spans of each work, or of `count` evenly spaced samples of it, with its name."""
    whole = spans(documents, "work")
    cut = corpus.query(f"from sample_spans({size}, spans := {SPANS}) order by preceding_tokens", whole)
    samples = pl.col("sample").max().over("unit") + 1
    chosen = cut.filter(pl.col("sample") * count % samples < count)
    works = whole.select("unit", "work").unique(maintain_order=True)
    return works.join(chosen, on="unit", maintain_order="left_right")


def _tokens(runs: pl.DataFrame, first: str) -> pl.DataFrame:
    every = runs.with_columns(position=pl.int_ranges(first, pl.col("last_position") + 1, dtype=pl.Int32))
    return every.explode("position", empty_as_null=False)


def _as_spans(tokens: pl.DataFrame) -> pl.DataFrame:
    """Tokens in reading order, joined wherever they follow each other."""
    breaks = (pl.col("position").diff() != 1) | (pl.col("document_id").diff() != 0)
    ends = {"first_position": pl.col("position").min(), "last_position": pl.col("position").max()}
    runs = tokens.group_by(span=breaks.fill_null(True).cum_sum(), maintain_order=True)
    return runs.agg(pl.col("unit", "document_id").first(), **ends).drop("span")


def read(corpus: Corpus, documents: pl.DataFrame) -> Texts:
    """A run that another work has too is left out, unless that work is a copy."""
    chosen = excerpts(corpus, documents, EXCERPTS, EXCERPT_SIZE)
    units = dict(chosen.select("unit", "work").iter_rows())
    number = pl.col("unit", "other_unit").replace_strict(list(units), range(len(units)))
    tokens = _tokens(chosen, "first_position").select("unit", "document_id", "position")
    columns = "unit, other_unit, document_id, position, last_position"
    query = f"select {columns} from alignments({SPANS}, min_words := {SHARED_RUN}, repeats := false)"
    runs = corpus.query(query, _as_spans(tokens))
    elsewhere = _tokens(runs, "position").select(number, "document_id", "position").unique()
    pairs = elsewhere["unit"].to_numpy(), elsewhere["other_unit"].to_numpy()
    shared = np.diag(tokens["unit"].unique_counts().to_numpy())
    np.add.at(shared, pairs, 1)
    shared = shared / shared.diagonal()[:, None]
    shared = np.maximum(shared, shared.T)
    left_out = elsewhere.filter(shared[pairs] < COPY_SHARE)
    own = tokens.join(left_out, on=["document_id", "position"], how="anti", maintain_order="left")
    if own.is_empty():
        raise ChatDbError("Nothing is left of these works when the text that they share is taken out.")
    matrix = corpus.matrix(_as_spans(own), list(TOP), SAMPLE_SIZE)
    families = {family: matrix.of([family]) for family in TOP}
    everything = Text(
        {name: own.frequencies for name, own in families.items()}, matrix.samples["length"].to_numpy()
    )
    texts = [everything[matrix.rows(pl.col("document_id") == unit)] for unit in units]
    features = {name: own.features["feature"] for name, own in families.items()}
    return Texts(list(units.values()), texts, shared, features)
