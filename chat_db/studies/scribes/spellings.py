"""The ways to describe a scribe. Each chooses its features from the training passages alone."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np
import polars as pl
from scipy import sparse

from chat_db.errors import ChatDbError
from chat_db.learners.alignment.collation import Copy, collate
from chat_db.learners.alignment.likeness import Token, agree
from chat_db.learners.preparation import Vocabulary
from chat_db.learners.scribal_habits import ScribalHabits
from chat_db.learners.variants import HABITS, headwords, letter_runs, unsteadiness
from chat_db.studies.core import copies
from chat_db.studies.core.corpus import Corpus, Matrix, id_list, spans
from chat_db.studies.scribes import Scribes

LETTERS = "letters"  # stands for a family in the results
TOO_ALIKE = "The witnesses are too short or too alike to tell apart by their spellings."


def opposites(corpus: Corpus, documents: pl.DataFrame) -> pl.DataFrame:
    """Each token with what each other witness has for the same word. A passage is collated by itself."""
    tokens = copies.read(corpus.connection, spans(documents)).with_row_index("token")
    every, cells, places = copies.as_tokens(tokens), [], 0
    own = documents.select("work", "passage", "length", start=pl.col("length").cum_sum() - pl.col("length"))
    for _, passage in own.group_by("work", "passage", maintain_order=True):
        table = collate(
            [Copy(every[start : start + size]) for start, size in passage.select("start", "length").rows()]
        )
        copy, place = np.nonzero(table.variants > 0)
        token = np.where(table.words < 0, -1, table.words + passage["start"].to_numpy()[:, None])
        cells.append(
            pl.DataFrame(
                {"place": places + place, "variant": table.variants[copy, place], "token": token[copy, place]}
            )
        )
        places += table.words.shape[1]
    placed = pl.concat(cells).join(tokens.cast({"token": pl.Int64}), "token", "left")
    others = placed.select("place", "variant", pl.col("token", "form", "word").name.prefix("other_"))
    pairs = (
        placed.drop_nulls("form")
        .join(others, ["place", "variant"])
        .filter(pl.col("token") != pl.col("other_token"))
    )
    return pairs.select("document_id", "form", "word", "other_form", "other_word")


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


class Letters:
    """The runs of letters in the forms of a matrix, and those in which the collated witnesses differ most."""

    def __init__(self, matrix: Matrix, documents: pl.DataFrame, opposite: pl.DataFrame) -> None:
        forms = matrix.features["feature"]
        self._runs, names = letter_runs(forms.to_list())
        self._counts = matrix.counts
        self._features = pl.DataFrame({"family": LETTERS, "feature": names})
        numbered = pl.col("form", "other_form").replace_strict(forms, range(len(forms)), default=len(forms))
        self._opposite = opposite.group_by("document_id", numbered).len()
        self._documents, self._shape = documents, (len(forms), len(forms) + 1)

    def unsteady(self, study: Scribes, rows: np.ndarray) -> tuple[sparse.csr_array, pl.DataFrame]:
        """Forms by those runs, and their names."""
        met = self._opposite.join(self._documents[rows], "document_id", "semi")
        pairs = met["len"].cast(float).to_numpy(), (met["form"].to_numpy(), met["other_form"].to_numpy())
        shares = unsteadiness(self._runs, sparse.csr_array(pairs, shape=self._shape))
        shares *= self._counts[rows].sum(axis=0) @ self._runs >= study.min_count
        chosen = np.argsort(-shares, kind="stable")[: min(study.letters, (shares > 0).sum())]
        return self._runs[:, chosen], self._features[chosen]


class Choices:
    """The choices that the scribes had: among the spellings of each word, and in the habits that span many words."""

    def __init__(
        self, corpus: Corpus, matrix: Matrix, documents: pl.DataFrame, opposite: pl.DataFrame
    ) -> None:
        self._forms = matrix.features.select("feature").with_row_index("column")
        self._words = _by_variants(corpus, documents, opposite)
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


def _by_variants(
    corpus: Corpus, documents: pl.DataFrame, opposite: pl.DataFrame
) -> Callable[[np.ndarray], pl.DataFrame]:
    """The words that have several spellings, by the lexicon, TEI's expansions and the aligned witnesses."""
    tokens = corpus.query(f"from variants where document_id in (select unnest({id_list(documents)}))")
    opposite = opposite.filter(pl.col("word") < pl.col("other_word"))
    pairs = opposite.select("form", "word", "other_form", "other_word").iter_rows()
    opposite = opposite.filter(
        pl.Series([agree(Token(*each[:2]), Token(*each[2:])) for each in pairs], dtype=pl.Boolean)
    )

    def choose(rows: np.ndarray) -> pl.DataFrame:
        own, met = (each.join(documents[rows], on="document_id", how="semi") for each in (tokens, opposite))
        pairs = Counter(met.select("word", "other_word").iter_rows())
        return (
            own.group_by(pl.col("word").replace(headwords(pairs, own["word"])), feature="form")
            .len()
            .sort("len", "word", descending=[True, False])
            .unique("feature", keep="first")
            .filter(pl.len().over("word") > 1)
        )

    return choose
