"""Questions of authorship, and the rows that their verdicts add to the result tables."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.learners.unmasking import Side, unmask
from chat_db.studies.authorship.judge import MIN_WORDS, NOT_JUDGED, Judge, Verdict
from chat_db.studies.authorship.stretches import Divided
from chat_db.studies.authorship.style.counts import joined
from chat_db.studies.authorship.style.markers import markers
from chat_db.studies.authorship.style.verifier import Weighing, Withheld
from chat_db.studies.core.corpus import Corpus, lengths
from chat_db.studies.core.curves import MIN_SAMPLES, add_curve
from chat_db.studies.core.findings import Findings
from chat_db.wording import listing

AMPLE_WORDS = 5000
MUCH_SHARED = 0.1
CURVE_SAMPLES = 60
WITHHELD = "withheld"  # the row of `evidence` that takes the others back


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


def answer(questions: list[Question], judge: Judge, divided: Divided) -> list[Verdict]:
    """Of the hands in one work, only the likeliest can be the candidate's."""
    found = [judge(each.questioned, each.works) for each in questions]
    for stretches in divided.values():
        hands = {each.name: each.hand for each in stretches}
        claims = [
            at for at, each in enumerate(questions) if each.questioned in hands and found[at].answer == "same"
        ]
        owners: dict[str, str] = {}
        for at in sorted(claims, key=lambda at: -found[at].probability):
            hand = hands[questions[at].questioned]
            if owners.setdefault(questions[at].candidate, hand) != hand:
                found[at] = found[at].withheld(Withheld.OTHER_HAND)
    return found


def add(findings: Findings, questions: list[Question], verdicts: list[Verdict]) -> None:
    """Writes `verdicts`, `evidence`, `evidence_words` and `work_groups`."""
    rows, evidence, words = [], [], []
    groups: dict[tuple[str, tuple[str, ...]], float] = {}
    for question, verdict in zip(questions, verdicts, strict=True):
        names = {"questioned": question.questioned, "candidate": question.candidate}
        rows.append(names | _row(question, verdict))
        if verdict.weighing:
            evidence += [names | each for each in _evidence(verdict.weighing)]
            words += [names | each._asdict() for each in markers(verdict.weighing.pair)]
        for works, chance in verdict.groups.items():
            if not any(
                candidate == question.candidate and set(own) & set(works) for candidate, own in groups
            ):
                groups[question.candidate, works] = chance
    types = {"pooled_works": pl.List(pl.String), "caution": pl.String()}
    findings.add("verdicts", pl.DataFrame(rows, schema_overrides=types))
    grouped = [
        {"candidate": candidate, "works": list(works), "probability": chance}
        for (candidate, works), chance in groups.items()
    ]
    for table, own in (("evidence", evidence), ("evidence_words", words), ("work_groups", grouped)):
        if own:
            findings.add(table, pl.DataFrame(own))


def _row(question: Question, verdict: Verdict) -> dict:
    return {
        "probability": verdict.probability,
        "verdict": verdict.answer,
        "pooled_works": verdict.works if question.is_pooled else None,
        "questioned_words": verdict.lengths[0],
        "candidate_words": verdict.lengths[1],
        "impostors": float(verdict.impostors),
        "shared_text": verdict.shared,
        "caution": NOT_JUDGED + verdict.refusal if verdict.refusal else _cautions(verdict) or None,
    }


def _evidence(weighing: Weighing) -> Iterator[dict]:
    for name, log_odds in weighing.parts.items():
        yield {"evidence": name, "value": float(weighing.pair.measures[name].value), "log_odds": log_odds}
    if weighing.withheld:
        yield {"evidence": WITHHELD, "value": 0.0, "log_odds": -sum(weighing.parts.values())}


def add_unmasking(findings: Findings, question: Question, verdict: Verdict, judge: Judge, seed: int) -> None:
    """The curve is for comparison, and no evidence."""
    if not verdict.weighing:
        return
    texts = sorted(
        [judge.texts[question.questioned], joined([judge.texts[each] for each in verdict.works])], key=len
    )
    if len(texts[0]) >= MIN_SAMPLES:
        sides = (Side(text.frequencies[:, verdict.weighing.pair.reference.words]) for text in texts)
        curve = unmask(*sides, samples=CURVE_SAMPLES, repeats=2, seed=seed)
        add_curve(findings, question.questioned, question.candidate, curve)


def _cautions(verdict: Verdict) -> str:
    cautions = []
    if min(verdict.lengths) < AMPLE_WORDS:
        cautions.append(f"a text is short ({min(verdict.lengths):,} words of its own)")
    if verdict.shared >= MUCH_SHARED:
        cautions.append(f"{verdict.shared:.0%} is text that they share, and was taken out")
    if verdict.impostors:
        cautions.append(
            "the reference lacks this kind of text, and rivals from the warehouse are a less sure guide"
        )
    return "; ".join(cautions)
