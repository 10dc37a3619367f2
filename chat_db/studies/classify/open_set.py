"""Open-set attribution: whether an unlabelled work, or a section of it, is by none of the candidates."""

import numpy as np
import polars as pl

from chat_db.learners.preparation import Vocabulary
from chat_db.learners.remoteness import SAMPLE_SIZE, KnownWorks, Remoteness
from chat_db.studies.classify import OPEN_SET_FAMILIES
from chat_db.studies.core.corpus import Corpus, spans

MIN_WORDS = 2 * SAMPLE_SIZE
SECTION = 6  # samples
TOP = 500


class OpenSetTest:
    """Built from documents with a `label`, which is null where it is unknown."""

    def __init__(self, corpus: Corpus, documents: pl.DataFrame, classes: list[str]) -> None:
        is_long = pl.col("length").sum().over("label", "text") >= MIN_WORDS
        texts = documents.with_columns(text="work")  # but a class's short works are one text
        texts = texts.with_columns(text=pl.when(is_long | pl.col("label").is_null()).then("work")).filter(
            is_long
        )
        self._authors = documents.drop_nulls("label").select("label", "author").unique()
        self._known = None
        if texts["label"].drop_nulls().n_unique() < len(classes):
            return
        texts = spans(texts, "label", "text")
        self._matrix = matrix = corpus.matrix(texts, OPEN_SET_FAMILIES, SAMPLE_SIZE, "running")
        labelled = matrix.frequencies[matrix.rows(pl.col("label").is_not_null())]
        vocabulary = Vocabulary(TOP, matrix.families).fit(labelled, np.zeros(labelled.shape[0]))
        self._roots = vocabulary.transform(matrix.frequencies).sqrt()
        self._works = matrix.samples.drop_nulls("label").filter(sample=0)
        self._labels = self._works["label"].replace_strict(classes, range(len(classes))).to_numpy()
        self._samples = [self._text(pl.col("document_id") == each) for each in self._works["document_id"]]
        self._known = KnownWorks(self._samples, self._labels)

    def _text(self, condition: pl.Expr) -> np.ndarray:
        return self._roots[self._matrix.rows(condition)].toarray()

    def suits(self, held: str) -> bool:
        """False for a label such as community, whose own works would mostly be found to be by none of its classes."""
        if not self._known or not (
            self._authors["label"].is_duplicated().any() or self._authors["author"].has_nulls()
        ):
            return True
        groups = (
            self._works["author" if held == "author" else "work"].fill_null(self._works["work"]).to_numpy()
        )
        foreign = [
            self._known.remoteness(samples, among).foreign
            for samples, label, group in zip(self._samples, self._labels, groups, strict=True)
            if label in self._labels[among := groups != group] and len(set(self._labels[among])) > 1
        ]
        return not foreign or bool(np.mean(foreign) < 0.5)

    def judge(self, work: str, lengths: np.ndarray) -> tuple[Remoteness | None, np.ndarray]:
        """How remote the work's unlabelled text is, unless it is too short, and which of its samples are foreign."""
        text = (
            self._text(pl.col("label").is_null() & (pl.col("work") == work)) if self._known else np.empty(0)
        )
        if not self._known or not len(text):
            return None, np.zeros(len(lengths), bool)
        whole = self._known.remoteness(text)
        count = max(len(text) // SECTION, 1)
        sections = map(self._known.remoteness, np.split(text, np.arange(1, count) * len(text) // count))
        foreign = np.array([not each.belongs if whole.foreign else each.clearly_foreign for each in sections])
        middles = (lengths.cumsum() - lengths / 2) / lengths.sum()
        return whole, foreign[(middles * len(foreign)).astype(int)]
