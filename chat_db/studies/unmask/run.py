"""Draws the curve of the questioned work against each candidate."""

import polars as pl

from chat_db.errors import ChatDbError
from chat_db.learners.unmasking import unmask
from chat_db.studies.core.corpus import Corpus, spans
from chat_db.studies.core.curves import MAX_SAMPLES, MIN_SAMPLES, add_curve, sides
from chat_db.studies.core.findings import Findings
from chat_db.studies.unmask import Unmask
from chat_db.studies.unmask.finding import finding
from chat_db.wording import listing

FAIR_SAMPLES = 20  # a shorter candidate does not drag every curve down to its own size


def run(study: Unmask, corpus: Corpus, findings: Findings) -> None:
    needed = MIN_SAMPLES * study.sample_size
    documents = corpus.long_enough(needed, [study.work, *study.against], "unmask")
    if documents["work"].n_unique() < 2:
        raise ChatDbError(
            f"There is no other work of at least {needed:,} words to set '{study.work}' against."
        )
    matrix = corpus.matrix(spans(documents, "work"), study.features, study.sample_size)
    candidates = sides(matrix, documents)
    questioned = candidates.pop(study.work)
    # Accuracy grows with the number of samples, so every curve is given the same number.
    fair = [len(side) for side in candidates.values() if len(side) >= FAIR_SAMPLES]
    size = min(len(questioned), MAX_SAMPLES, *(fair or map(len, candidates.values())))
    settings = study.model_dump(include={"words", "drop", "rounds", "repeats", "seed"})
    with corpus.progress.task("Unmasking", len(candidates)) as advance:
        for name, side in candidates.items():
            curve = unmask(questioned, side, samples=size, **settings)
            add_curve(findings, study.work, name, curve)
            favours = pl.Series([study.work if each > 0 else name for each in curve.weights], dtype=pl.String)
            dropped = matrix.features[curve.dropped].with_columns(round=pl.int_range(pl.len()) // study.drop)
            findings.add("feature_weights", dropped, model=name, weight=abs(curve.weights), favours=favours)
            findings.measure("mean_accuracy", name, curve.accuracy.mean())
            findings.measure("fall", name, curve.accuracy[0] - curve.accuracy[-1])
            findings.measure("samples", name, min(size, len(side)))
            advance(1)
    findings.say(finding(study.work, findings.tables))
    findings.note(
        "First place alone is no attribution: some candidate always comes first, and a shared subject also "
        "makes a curve fall. `chat-db verify` weighs the evidence."
    )
    if short := [name for name, side in candidates.items() if len(side) < size]:
        findings.note(
            f"Shorter than the other candidates: {listing(short)}. A short work is harder to tell apart for "
            "that reason alone. `chat-db verify` allows for length."
        )
