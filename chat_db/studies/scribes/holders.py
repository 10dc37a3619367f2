"""Which witnesses have a fragment's text already. No manuscript has one place twice."""

import numpy as np
import polars as pl

from chat_db.learners.variants import real_differences
from chat_db.studies.core.corpus import SPANS, Corpus, id_list, spans
from chat_db.studies.core.experiment import Experiment

MIN_OVERLAP = 30  # words
DRIFT = 100  # words by which the runs of one stretch may shift against each other
OTHER_WORDS = 0.02  # of a stretch; two transcriptions of one leaf differ less
_PAIR = ["document_id", "other_document_id"]


class Holders:
    """Of an experiment's unlabelled documents, the fragments, among its labelled ones."""

    def __init__(self, corpus: Corpus, main: Experiment) -> None:
        self._corpus, self._fragments = corpus, main.unknown["document_id"]
        texts = pl.concat([spans(main.known).with_columns(unit=pl.lit(0, pl.Int64)), spans(main.unknown)])
        query = f"from alignments({SPANS}, 4) where other_unit = 0 and unit <> 0 order by all"
        passages = main.known.select(other_document_id="document_id", witness=main.y).with_row_index("row")
        self._runs = (
            corpus.query(query, texts)
            .filter(pl.sum("words").over(_PAIR) >= MIN_OVERLAP)
            .join(passages, "other_document_id", maintain_order="left")
        )
        found = dict(self._runs.group_by("document_id").agg(pl.col("row").unique()).iter_rows())
        self.rows = [np.array(found.get(each, []), int) for each in self._fragments]
        self.are_all = np.array([len(set(main.y[own])) == len(main.classes) for own in self.rows])

    def have_other_words(self, witnesses: np.ndarray) -> np.ndarray:
        """For each fragment and a witness, whether he has its text with other readings."""
        asked = pl.DataFrame({"document_id": self._fragments, "witness": witnesses})
        stretches = _stretches(self._runs.join(asked, asked.columns, "semi", maintain_order="left"))
        documents = pl.concat(stretches[each] for each in _PAIR).to_frame()
        chosen = f"tokens where list_contains({id_list(documents)}, document_id)"
        query = f"select document_id, list(form order by position) from {chosen} group by 1"
        forms = dict(self._corpus.query(query).rows())
        differing = [
            own
            for own, other, first, other_first, last, other_last, _ in stretches.iter_rows()
            if real_differences(forms[own][first - 1 : last], forms[other][other_first - 1 : other_last])
            > OTHER_WORDS * (last - first + 1)
        ]
        return self._fragments.is_in(differing).to_numpy()


def _stretches(runs: pl.DataFrame) -> pl.DataFrame:
    """For each fragment, the runs that are in line with its longest, as one."""
    shift, longest = pl.col("other_position") - pl.col("position"), pl.col("words").arg_max()
    is_in_line = ((shift - shift.get(longest)).abs() <= DRIFT) & (
        pl.col("other_document_id") == pl.col("other_document_id").get(longest)
    )
    return (
        runs.filter(is_in_line.over("document_id"))
        .group_by(_PAIR)
        .agg(
            pl.col("position", "other_position").min(),
            pl.col("last_position", "other_last_position").max(),
            pl.sum("words"),
        )
        .filter(pl.col("words") >= MIN_OVERLAP)
    )
