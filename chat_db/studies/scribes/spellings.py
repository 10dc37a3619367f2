"""The ways to describe a scribe. Each chooses its features from the training passages alone."""

from collections import Counter
from collections.abc import Callable

import numpy as np
import polars as pl

from chat_db.learners.preparation import Vocabulary
from chat_db.learners.variants import could_be_variants, headwords
from chat_db.studies.core.corpus import SPANS, Corpus, Matrix, id_list, spans
from chat_db.studies.scribes import Scribes

# From the rows of the training passages to features, each with the word whose spellings compete
Chooser = Callable[[np.ndarray], pl.DataFrame]

# The tokens that stand opposite each other in two witnesses, just before or after a run that those share
_OPPOSITE = f"""
    select distinct document_id, other_document_id,
        unnest([position - 1, last_position + 1]) as position,
        unnest([other_position - 1, other_last_position + 1]) as other_position
    from alignments({SPANS}, min_words := 2, by_passage := true) where unit < other_unit
"""


def chooser(study: Scribes, corpus: Corpus, matrix: Matrix, documents: pl.DataFrame) -> Chooser:
    def by_entropy(rows: np.ndarray) -> pl.DataFrame:
        """The forms that the witnesses of a passage use most unevenly: the first paper's choice."""
        return corpus.query(f"""
            select feature, '' as word from entropy_of(null, document_ids := {id_list(documents[rows])})
            group by feature having sum(count) >= {study.min_count}
            order by round(sum(h_prime * count) / sum(count), 9) desc, sum(count) desc, feature limit {study.top}
        """)

    def by_spread(rows: np.ndarray) -> pl.DataFrame:
        vocabulary = Vocabulary(study.top).fit(matrix.counts[rows], np.zeros(len(rows)))
        return matrix.features[vocabulary.columns_].select("feature", word=pl.lit(""))

    if study.features == "variants":
        return _by_variants(corpus, documents)
    return by_entropy if study.features == "forms" else by_spread


def _by_variants(corpus: Corpus, documents: pl.DataFrame) -> Chooser:
    """The words that have several spellings, by the lexicon, TEI's expansions and the aligned witnesses."""
    tokens = corpus.query(f"from variants where document_id in (select unnest({id_list(documents)}))")
    opposite = (
        corpus.query(_OPPOSITE, spans(documents, "work", "witness"))
        .join(tokens, on=["document_id", "position"])
        .join(tokens.select(pl.all().name.prefix("other_")), on=["other_document_id", "other_position"])
        .filter(pl.col("word") != pl.col("other_word"))
        .unique(["document_id", "position", "other_document_id", "other_word"])
    )
    alike = list(map(could_be_variants, opposite["word"], opposite["other_word"]))
    opposite = opposite.filter(pl.Series(alike, dtype=pl.Boolean))
    both = pl.col("word", "other_word")

    def choose(rows: np.ndarray) -> pl.DataFrame:
        own, met = (each.join(documents[rows], on="document_id", how="semi") for each in (tokens, opposite))
        pairs = Counter(met.select(first=pl.min_horizontal(both), second=pl.max_horizontal(both)).iter_rows())
        return (
            own.group_by(pl.col("word").replace(headwords(pairs, own["word"])), feature="form")
            .len()
            .sort("len", "word", descending=[True, False])
            .unique("feature", keep="first")
            .filter(pl.len().over("word") > 1)
        )

    return choose
