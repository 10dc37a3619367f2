"""Scans the work, and has its stretches judged if an author is named."""

import numpy as np
import polars as pl

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.studies.authorship import judge, scans, stretches, verdicts
from chat_db.studies.authorship.model import Model, shipped
from chat_db.studies.authorship.scans import Scan
from chat_db.studies.authorship.seams.markers import markers
from chat_db.studies.authorship.stretches import Stretch
from chat_db.studies.authorship.style.counts import SAMPLE_SIZE
from chat_db.studies.core.corpus import Corpus, lengths, spans
from chat_db.studies.core.findings import Findings
from chat_db.studies.seams import Seams, finding, printing

BINS = 100  # in which a word is counted along the work


def run(study: Seams, corpus: Corpus, findings: Findings, model: Model | None = None) -> None:
    model = model or shipped()
    documents = corpus.one_witness_each(None if study.author else study.work)
    ample = documents.filter(pl.col("length").sum().over("work") >= judge.MIN_WORDS)
    authors = {name: verdicts.works_of(corpus, ample, name, study.work) for name in study.author}
    if study.work not in corpus.work_of:  # it is an author's name
        raise ChatDbError(f"There is no work '{study.work}'. {did_you_mean(study.work, corpus.works)}")
    with corpus.progress.task("Looking for seams", 0):
        found = next(
            scans.scan(corpus, spans(documents.filter(work=study.work), "work"), model, "main"), None
        )
    if not found:
        raise ChatDbError(
            f"'{study.work}' is too short to look for seams in: it needs {scans.MIN_WORDS:,} words that are no "
            f"quotation of the Bible, Mishnah or Talmud, and has {lengths(documents).get(study.work, 0):,} in all."
        )
    parts = stretches.of(corpus, found)
    stretches.add(corpus, findings, found, parts)
    _add_details(findings, found)
    reprinted = printing.changes(corpus, found)
    for number, forms in reprinted.items():
        findings.add("printing_changes", forms, work=found.work, **found.at(number))
    if authors:
        with corpus.progress.task("Weighing the stretches", 0):
            _judge(study, corpus, findings, spans(ample, "work"), parts, authors, model)
    finding.say(findings, found, parts, reprinted)


def _add_details(findings: Findings, found: Scan) -> None:
    passages = found.spans.drop_nulls("passage").select("work", "passage", word_number="first_word")
    findings.add("passage_starts", passages)
    for seam in found.search.rejected:
        place = found.at(found.numbers[seam.place.piece])
        findings.add("weak_seams", None, work=found.work, **place, probability=seam.probability)
    bins = (found.numbers[:-1] - 1) * BINS // found.length
    words = np.bincount(bins, found.pieces.lengths, BINS)
    pieces = found.select(found.pieces)
    for seam, number in zip(found.search.seams, found.bounds[1:], strict=False):
        for each in markers(found.search, seam.window):
            counts = pieces.frequencies[:, [each.column]].toarray()[:, 0] * pieces.lengths
            along = np.where(words > 0, 1000 * np.bincount(bins, counts, BINS) / np.maximum(words, 1), np.nan)
            before, after = np.multiply(each.rates, 1000 / SAMPLE_SIZE)
            row = {"word_number": number, "feature": found.search.reference.features["feature"][each.column]}
            rates = {
                "rate_before": before,
                "rate_after": after,
                "along": [pl.Series(along.round(1)).fill_nan(None)],
            }
            findings.add("seam_words", pl.DataFrame({"work": found.work} | row | rates))


def _judge(
    study: Seams,
    corpus: Corpus,
    findings: Findings,
    texts: pl.DataFrame,
    parts: list[Stretch],
    authors: dict[str, list[str]],
    model: Model,
) -> None:
    texts = stretches.replaced(texts, {study.work: parts})
    questions = [
        verdicts.Question(each.name, name, judge.longest(works, texts), is_pooled=True)
        for name, works in authors.items()
        for each in parts
    ]
    weigh = judge.Judge(corpus, texts, verdicts.works_in(questions), model, "authorship")
    verdicts.add(findings, questions, verdicts.answer(questions, weigh, {study.work: parts}))
