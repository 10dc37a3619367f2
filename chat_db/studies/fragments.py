"""Gives each fragment to a witness, or says why it cannot."""

from pathlib import PurePath

import numpy as np
import polars as pl

from chat_db.learners.habits import HabitBayes
from chat_db.studies.attribution import COLUMNS
from chat_db.studies.base import Tables
from chat_db.studies.corpus import Corpus, id_list
from chat_db.studies.predictions import UNDECIDED, weight_rows

SURE = 0.8
SAME_TEXT = 0.25  # of a fragment's pairs of words, found in the witnesses


def of_another_text(corpus: Corpus, fragments: pl.DataFrame, witnesses: pl.DataFrame) -> np.ndarray:
    familiar = corpus.query(f"""
        select document_id, avg((feature in (
            select feature from word_ngrams(2) where document_id in (select unnest({id_list(witnesses)}))
        ))::integer)
        from word_ngrams(2) where document_id in (select unnest({id_list(fragments)})) group by all
    """)
    shares = dict(familiar.iter_rows())
    return np.array([shares.get(document, 0) < SAME_TEXT for document in fragments["document_id"]])


def _names(fragments: pl.DataFrame) -> list[str]:
    places = fragments.select("file", "passage").iter_rows()
    names = [" ".join(filter(None, [PurePath(file).stem, passage])) for file, passage in places]
    return [f"{name} ({i + 1})" if names.count(name) > 1 else name for i, name in enumerate(names)]


def assign(
    fragments: pl.DataFrame,
    guesses: pl.DataFrame,
    counts: np.ndarray,
    chances: np.ndarray,
    doubts: list[tuple[np.ndarray, str]],
    model: HabitBayes,
    features: pl.DataFrame,
    classes: list[str],
) -> tuple[Tables, str]:
    """The result tables, and a sentence. A doubt is a mask of the fragments that it rules out, and its reason."""
    table, weights, sentences = [], [], []
    for index, (name, odds) in enumerate(zip(_names(fragments), chances, strict=True)):
        best, rival = np.argsort(-odds, kind="stable")[:2]
        reasons = [reason for mask, reason in doubts if mask[index]]
        if odds[best] < SURE:
            reasons.append(f"no witness reaches a probability of {SURE:.0%}")
        answer, reason = (UNDECIDED, reasons[0]) if reasons else (classes[best], "by its spellings")
        table += [(name, witness, odds[i], 1, answer, reason) for i, witness in enumerate(classes)]
        evidence = np.array([model.evidence(counts[index], best, rival)])
        weights.append(weight_rows(features, evidence, [classes[best]], f"fragment {name}", each=8))
        outcome = f"goes to {answer} (probability {odds[best]:.1%}, if it is from one of these)"
        sentences.append(f"{name} {'is undecided' if reasons else outcome}.")
    ruled_out = pl.Series(np.any([mask for mask, _ in doubts], axis=0))
    tables = {
        "attributions": pl.DataFrame(table, schema=COLUMNS, orient="row").with_columns(
            model=pl.lit(guesses["model"][0])
        ),
        "feature_weights": pl.concat(weights),
        "predictions": guesses.with_columns(
            predicted=pl.when(ruled_out).then(pl.lit(UNDECIDED)).otherwise("predicted"),
            score=pl.when(~ruled_out).then("score"),
        ),
    }
    return tables, " ".join(sentences) if len(sentences) <= 4 else f"{len(sentences)} fragments were judged."
