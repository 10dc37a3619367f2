"""Which witnesses have a fragment's text already. No manuscript has one place twice."""

import numpy as np
import polars as pl

from chat_db.learners.alignment.collation import REAL
from chat_db.learners.alignment.finder import find
from chat_db.studies.core import copies
from chat_db.studies.core.corpus import SPAN, Corpus, spans
from chat_db.studies.core.experiment import Experiment
from chat_db.studies.core.running import Running

MIN_OVERLAP = 30  # words
OTHER_WORDS = 0.02  # of a stretch; two transcriptions of one leaf differ less


class Holders:
    """Of an experiment's unlabelled documents, the fragments, among its labelled ones."""

    def __init__(self, corpus: Corpus, main: Experiment) -> None:
        self._corpus, self._fragments = corpus, main.unknown["document_id"]
        texts = [
            spans(each).select(SPAN).with_columns(unit=unit)
            for unit, each in enumerate((main.unknown, main.known))
        ]
        running = Running.of(corpus, pl.concat(texts))
        found = running.places(find(running.text, int(running.text.bounds[len(texts[0])])))
        passages = main.known.select(other_document_id="document_id", witness=main.y).with_row_index("row")
        self._parallels = found.filter(
            pl.sum("words").over("document_id", "other_document_id") >= MIN_OVERLAP
        ).join(passages, "other_document_id", maintain_order="left")
        rows = dict(self._parallels.group_by("document_id").agg(pl.col("row").unique().sort()).iter_rows())
        self.rows = [np.array(rows.get(each, []), int) for each in self._fragments]
        self.are_all = np.array([len(set(main.y[own])) == len(main.classes) for own in self.rows])

    def have_other_words(self, witnesses: np.ndarray) -> np.ndarray:
        """For each fragment and a witness, whether he has its text with other readings."""
        asked = pl.DataFrame({"document_id": self._fragments, "witness": witnesses})
        longest = (
            self._parallels.join(asked, asked.columns, "semi", maintain_order="left")
            .filter(pl.col("words") >= MIN_OVERLAP)
            .sort("words", maintain_order=True)
            .unique("document_id", keep="last")
        )
        words = copies.aligned(self._corpus.connection, longest.with_columns(parallel="document_id"))
        shares = words.group_by("parallel").agg(real=pl.col("difference").is_in(REAL).fill_null(False).mean())
        return self._fragments.is_in(
            shares.filter(pl.col("real") > OTHER_WORDS)["parallel"].implode()
        ).to_numpy()
