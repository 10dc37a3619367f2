"""The two ways to describe a scribe. Each chooses its columns from the training passages alone."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import polars as pl

from chat_db.errors import ChatDbError
from chat_db.learners.alignment import aligned_pairs, headwords
from chat_db.studies.corpus import Corpus, Matrix, id_list

LONGEST_ALIGNED = 3000  # words of a passage; alignment takes the square of that


@dataclass(frozen=True)
class Choice:
    columns: np.ndarray  # of the matrix
    words: pl.Series  # for each, the word whose spellings compete; the same for all, for forms

    @property
    def groups(self) -> np.ndarray:
        return self.words.rank("dense").to_numpy().astype(int) - 1


def _choice(matrix: Matrix, chosen: pl.DataFrame, cause: str) -> Choice:
    found = matrix.features.with_row_index("column").join(chosen, on="feature").sort("column")
    if len(found) < 2:
        raise ChatDbError(f"The witnesses are too short or too alike to tell apart: {cause}.")
    return Choice(found["column"].to_numpy(), found["word"])


class ByEntropy:
    """The forms that the witnesses of a passage use most unevenly: the first paper's choice."""

    def __init__(self, corpus: Corpus, matrix: Matrix, min_count: int, top: int) -> None:
        self._corpus, self._matrix, self._min_count, self._top = corpus, matrix, min_count, top

    def choose(self, train: pl.DataFrame) -> Choice:
        ranked = self._corpus.query(f"""
            select feature, '' as word from entropy_of(null, document_ids := {id_list(train)})
            group by feature having sum(count) >= {self._min_count}
            order by round(sum(h_prime * count) / sum(count), 9) desc, sum(count) desc, feature limit {self._top}
        """)
        return _choice(self._matrix, ranked, f"hardly a form occurs {self._min_count} times")


class ByVariants:
    """The words that have several spellings, by the lexicon, TEI's expansions and the aligned witnesses."""

    def __init__(self, corpus: Corpus, matrix: Matrix, documents: pl.DataFrame) -> None:
        self._matrix = matrix
        self._tokens = corpus.query(f"""
            select document_id, form, word from variants
            where document_id in (select unnest({id_list(documents)})) order by document_id, position
        """)
        texts = self._tokens.group_by("document_id", maintain_order=True).agg("word")
        versions = (
            documents.join(texts, on="document_id", maintain_order="left")
            .group_by("work", "passage", "witness", maintain_order=True)
            .agg(pl.col("word").list.explode(keep_nulls=False, empty_as_null=False).head(LONGEST_ALIGNED))
        )
        self._pairs = {
            key: aligned_pairs(own["word"].to_list()) for key, own in versions.group_by("work", "passage")
        }

    def choose(self, train: pl.DataFrame) -> Choice:
        tokens = self._tokens.join(train, on="document_id", how="semi")
        pairs: Counter[tuple[str, str]] = Counter()
        for key in train.select("work", "passage").unique().iter_rows():
            pairs.update(self._pairs[key])
        spellings = (
            tokens.with_columns(pl.col("word").replace(headwords(pairs, tokens["word"])))
            .group_by("form", "word")
            .len()
            .sort("len", "word", descending=[True, False])
            .unique("form", keep="first")
            .filter(pl.len().over("word") > 1)
        )
        return _choice(self._matrix, spellings.select("word", feature="form"), "no word has two spellings")
