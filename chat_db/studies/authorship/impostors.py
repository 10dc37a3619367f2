"""Chooses which works to read as possible impostors, where a warehouse has many. No label is read."""

import numpy as np
import polars as pl

from chat_db.learners.verifier.counts import FUNCTION_WORDS, SAMPLE_SIZE
from chat_db.learners.verifier.residuals import units
from chat_db.studies.authorship.models import NamedBackground
from chat_db.studies.authorship.texts import excerpts
from chat_db.studies.core.corpus import SPAN, WHOLE, Corpus, lengths

MAX_IMPOSTORS = 45
SCREENED_SAMPLES = 12
SCREENED_WORDS = 200


def choose(corpus: Corpus, texts: pl.DataFrame, judged: list[str], known: NamedBackground) -> list[str]:
    """All other works, or else those whose function words are nearest to a judged work's."""
    others = [work for work in lengths(texts) if work not in judged]
    if len(others) <= MAX_IMPOSTORS:
        return others
    screened = excerpts(corpus, texts, SCREENED_SAMPLES, SAMPLE_SIZE)
    matrix = corpus.matrix(screened.select(*SPAN, "work"), [FUNCTION_WORDS], WHOLE, "impostors")
    columns = known.columns(FUNCTION_WORDS, matrix.features["feature"])[:SCREENED_WORDS]
    rates = matrix.frequencies[:, columns].toarray() * (columns >= 0) * SAMPLE_SIZE
    usual, variance = known.background.rates[:SCREENED_WORDS], known.background.between_works[:SCREENED_WORDS]
    scores = units((np.sqrt(rates) - np.sqrt(usual)) / np.sqrt(variance))
    rows = {work: row for row, work in enumerate(matrix.samples["work"])}
    nearness = (scores[[rows[work] for work in others]] @ scores[[rows[work] for work in judged]].T).max(
        axis=1
    )
    corpus.notes.append(
        f"Of {len(others):,} other works, the {MAX_IMPOSTORS} nearest in style were tried as impostors. "
        "--where chooses them yourself."
    )
    return [others[each] for each in np.argsort(-nearness, kind="stable")[:MAX_IMPOSTORS]]
