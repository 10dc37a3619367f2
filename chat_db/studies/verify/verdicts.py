"""Adds the rows of a verdict to the result tables."""

from dataclasses import dataclass

import polars as pl

from chat_db.learners.unmasking import Side, unmask
from chat_db.learners.verifier.comparison import EVIDENCE, Pair
from chat_db.learners.verifier.counts import WORDS
from chat_db.learners.verifier.markers import markers
from chat_db.studies.authorship.judge import Judge, Verdict
from chat_db.studies.core.curves import MIN_SAMPLES, add_curve
from chat_db.studies.core.findings import Findings

AMPLE_WORDS = 5000
MUCH_SHARED = 0.1
CURVE_SAMPLES = 60
MARKERS: dict[str, pl.DataType] = dict.fromkeys(["evidence", "feature", "role"], pl.String())
MARKERS |= dict.fromkeys(["questioned_rate", "candidate_rate", "impostor_rate"], pl.Float64())


@dataclass(frozen=True)
class Question:
    questioned: str
    candidate: str  # a work or an author
    works: list[str]  # that stand for the candidate
    is_pooled: bool = False


def add(findings: Findings, question: Question, judge: Judge, seed: int) -> None:
    verdict = judge(question.questioned, question.works)
    names = {"questioned": question.questioned, "candidate": question.candidate}
    if weighed := verdict.weighed:
        pair, parts = weighed.pair, dict(zip(EVIDENCE, weighed.parts, strict=True))
        rows = [(name, value, parts[name]) for name, value in pair.measures.items()]
        findings.add("evidence", pl.DataFrame(rows, ["evidence", "value", "log_odds"], orient="row"), **names)
        findings.add("evidence_words", _markers(pair, judge.read.features), **names)
        texts = sorted([pair.first.text, pair.second.text], key=lambda text: text.length)
        if len(texts[0].lengths) >= MIN_SAMPLES:
            sides = (Side(text.frequencies[WORDS]) for text in texts)
            add_curve(findings, **names, curve=unmask(*sides, samples=CURVE_SAMPLES, repeats=2, seed=seed))
    row = {
        "probability": verdict.probability,
        "verdict": verdict.answer,
        "pooled_works": pl.Series([verdict.works if question.is_pooled else None], dtype=pl.List(pl.String)),
        "questioned_words": verdict.lengths[0],
        "candidate_words": verdict.lengths[1],
        "impostors": float(sum(weighed.pair.impostors.values())) if weighed else 0.0,
        "shared_text": verdict.shared,
        "caution": pl.Series([verdict.refusal or _cautions(verdict) or None], dtype=pl.String),
    }
    findings.add("verdicts", pl.DataFrame(names | row))


def _markers(pair: Pair, features: dict[str, pl.Series]) -> pl.DataFrame:
    rows = [
        (each.evidence, features[each.family][each.column], each.role, *each.rates) for each in markers(pair)
    ]
    return pl.DataFrame(rows, MARKERS, orient="row").fill_nan(None)


def _cautions(verdict: Verdict) -> str:
    cautions = []
    if min(verdict.lengths) < AMPLE_WORDS:
        cautions.append(f"a text is short ({min(verdict.lengths):,} words of its own)")
    if verdict.shared >= MUCH_SHARED:
        cautions.append(f"{verdict.shared:.0%} is shared word for word, and was taken out")
    return "; ".join(cautions)
