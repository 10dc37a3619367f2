"""The ways to describe a scribe. Each chooses its features from the training passages alone."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np
import polars as pl
from scipy import sparse

from chat_db.errors import ChatDbError
from chat_db.learners.preparation import Vocabulary
from chat_db.learners.scribal_habits import ScribalHabits
from chat_db.learners.variants import HABITS, could_be_variants, headwords
from chat_db.studies.core.corpus import SPANS, Corpus, Matrix, id_list, spans
from chat_db.studies.scribes import Scribes

TOO_ALIKE = "The witnesses are too short or too alike to tell apart by their spellings."

# The tokens that stand opposite each other in two witnesses, just before or after a run that those share
_OPPOSITE = f"""
    select distinct document_id, other_document_id,
        unnest([position - 1, last_position + 1]) as position,
        unnest([other_position - 1, other_last_position + 1]) as other_position
    from alignments({SPANS}, min_words := 2, by_passage := true) where unit < other_unit
"""


def by_frequency(
    study: Scribes, corpus: Corpus, matrix: Matrix, documents: pl.DataFrame, rows: np.ndarray
) -> np.ndarray:
    """The forms that the witnesses of a passage use most unevenly, as in the first paper; or the most widespread."""
    if study.features != "forms":
        return Vocabulary(study.top).fit(matrix.counts[rows], np.zeros(len(rows))).columns_
    chosen = corpus.query(f"""
        select feature from entropy_of(null, document_ids := {id_list(documents[rows])})
        group by feature having sum(count) >= {study.min_count}
        order by round(sum(h_prime * count) / sum(count), 9) desc, sum(count) desc, feature limit {study.top}
    """)
    return np.flatnonzero(matrix.features["feature"].is_in(chosen["feature"].implode()))


class Choices:
    """The choices that the scribes had: among the spellings of each word, and in the habits that span many words."""

    def __init__(self, corpus: Corpus, matrix: Matrix, documents: pl.DataFrame) -> None:
        self._forms = matrix.features.select("feature").with_row_index("column")
        self._words = _by_variants(corpus, documents)
        habits = [
            (column, habit, option)
            for habit, options in HABITS.items()
            for option, pattern in options.items()
            for column, form in enumerate(matrix.features["feature"])
            if re.search(pattern, form)
        ]
        self._habits = pl.DataFrame(
            habits, {"column": pl.UInt32, "word": pl.String, "feature": pl.String}, orient="row"
        )

    def model(self, rows: np.ndarray) -> tuple[ScribalHabits, pl.DataFrame]:
        """One to fit on these passages, and its options as features."""
        words = self._forms.join(self._words(rows), on="feature").select(self._habits.columns)
        cells = pl.concat([words, self._habits]).sort("word", "feature")
        option = pl.struct("word", "feature").rle_id()
        places = cells["column"].to_numpy(), cells.select(option).to_series().to_numpy()
        named = cells.unique(["word", "feature"], maintain_order=True)
        if len(words) < 2:
            raise ChatDbError(TOO_ALIKE)
        options = sparse.csr_array((np.ones(len(cells)), places), shape=(len(self._forms), len(named)))
        features = named.select("feature", family=pl.lit("variants"))
        return ScribalHabits(options, named["word"].rle_id().to_numpy()), features


def _by_variants(corpus: Corpus, documents: pl.DataFrame) -> Callable[[np.ndarray], pl.DataFrame]:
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
