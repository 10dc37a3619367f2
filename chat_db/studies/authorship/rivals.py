"""Rivals from the warehouse, for texts of a kind of which the reference has too few authors."""

import numpy as np
import polars as pl

from chat_db.studies.authorship import texts, tokens
from chat_db.studies.authorship.model import Model
from chat_db.studies.authorship.style.counts import FAMILIES, SAMPLE_SIZE, Selection, Usage
from chat_db.studies.authorship.style.reference import ONE_KIND
from chat_db.studies.authorship.style.verifier import Verifier
from chat_db.studies.core.corpus import Corpus

MAX_WORKS = 45
SCREENED_SAMPLES = 12


def _of_their_kind(corpus: Corpus, spans: pl.DataFrame, unrivalled: list[Usage], model: Model) -> list[int]:
    """The units, judged by a few samples of each, the nearest first."""
    reference, units = model.reference, spans["unit"].unique(maintain_order=True).to_list()
    screened = tokens.of_spans(texts.excerpts(corpus, spans, SCREENED_SAMPLES, SAMPLE_SIZE))
    counted, features = tokens.counted(corpus, screened, units, FAMILIES[:1], SAMPLE_SIZE, None)
    select = Selection(features, reference.features)
    kinds = np.array([reference.kind(select(each).usage) for each in counted])
    nearness = (kinds @ np.transpose([reference.kind(each) for each in unrivalled])).max(axis=1)
    return [units[at] for at in np.argsort(-nearness, kind="stable")[:MAX_WORKS] if nearness[at] >= ONE_KIND]


def verifier_with_rivals(
    corpus: Corpus, spans: pl.DataFrame, unrivalled: list[Usage], model: Model
) -> Verifier:
    """Its reference also has the works of that kind that have an author. They count as any known work does."""
    labelled = spans.filter(pl.col("author").is_not_null() & (pl.col("author").n_unique().over("unit") == 1))
    if labelled.is_empty() or not unrivalled:
        return model.verifier
    chosen = labelled.filter(pl.col("unit").is_in(_of_their_kind(corpus, labelled, unrivalled, model)))
    if chosen.is_empty():
        return model.verifier
    read = texts.read(corpus, chosen, model.quotations, "impostors")
    select, authors = (
        Selection(read.features, model.reference.features),
        dict(chosen["work", "author"].rows()),
    )
    kept = [at for at in range(len(read.works)) if not read.copies[at, :at].any()]
    works = [select(read.texts[at]).usage for at in kept]
    reference = model.reference.including(works, [authors[read.works[at]] for at in kept])
    return Verifier(reference, model.calibration)
