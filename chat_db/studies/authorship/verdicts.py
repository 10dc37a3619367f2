"""Questions of authorship, and the rows that their verdicts add to the result tables."""

from dataclasses import dataclass

import polars as pl

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.learners.unmasking import Side, unmask
from chat_db.learners.verifier.comparison import EVIDENCE, Pair
from chat_db.learners.verifier.counts import WORDS
from chat_db.learners.verifier.markers import markers
from chat_db.studies.authorship.judge import MIN_WORDS, Judge, Verdict
from chat_db.studies.core.corpus import Corpus, lengths
from chat_db.studies.core.curves import MIN_SAMPLES, add_curve
from chat_db.studies.core.findings import Findings
from chat_db.wording import listing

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


def works_in(questions: list[Question]) -> list[str]:
    return list(dict.fromkeys(work for each in questions for work in [each.questioned, *each.works]))


def works_of(corpus: Corpus, documents: pl.DataFrame, author: str, questioned: str | None) -> list[str]:
    """An author's whole works among the documents, without the questioned one."""
    known = corpus.documents["author"].drop_nulls().unique()
    if author not in known:
        among = f" among the documents that match `{corpus.where}`" if corpus.where else ""
        raise ChatDbError(f"There is no author '{author}'{among}. {did_you_mean(author, known)}")
    theirs = pl.col("author").eq_missing(author)
    others = documents.filter(pl.col("work").ne_missing(questioned))
    mixed = others.filter(theirs.any().over("work") & ~theirs)["work"].unique().sort().to_list()
    if mixed:
        corpus.notes.append(
            f"Only partly by {author}, and so not among that author's works: {listing(mixed)}."
        )
    works = list(lengths(others.filter(theirs.all().over("work"))))
    if len(works) < (1 if questioned else 2):
        raise ChatDbError(f"{author} has no other whole work of {MIN_WORDS} words to compare with.")
    return works


def add(findings: Findings, question: Question, judge: Judge, curve_seed: int | None = None) -> None:
    """With a seed, an unmasking curve too."""
    verdict = judge(question.questioned, question.works)
    names = {"questioned": question.questioned, "candidate": question.candidate}
    if weighed := verdict.weighed:
        pair, parts = weighed.pair, dict(zip(EVIDENCE, weighed.parts, strict=True))
        rows = [(name, value, parts[name]) for name, value in pair.measures.items()]
        findings.add("evidence", pl.DataFrame(rows, ["evidence", "value", "log_odds"], orient="row"), **names)
        findings.add("evidence_words", _markers(pair, judge.read.features), **names)
        texts = sorted([pair.first.text, pair.second.text], key=lambda text: text.length)
        if curve_seed is not None and len(texts[0].lengths) >= MIN_SAMPLES:
            sides = (Side(text.frequencies[WORDS]) for text in texts)
            add_curve(
                findings, **names, curve=unmask(*sides, samples=CURVE_SAMPLES, repeats=2, seed=curve_seed)
            )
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
        cautions.append(f"{verdict.shared:.0%} is text that they share, and was taken out")
    return "; ".join(cautions)
