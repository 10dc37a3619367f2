"""Chooses the questions, and has each judged."""

from itertools import combinations

import polars as pl

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.studies.authorship import models
from chat_db.studies.authorship.judge import MIN_WORDS, Judge, longest
from chat_db.studies.core.corpus import Corpus, lengths
from chat_db.studies.core.findings import Findings
from chat_db.studies.verify import Verify, finding, verdicts
from chat_db.studies.verify.verdicts import Question
from chat_db.wording import listing

MAX_WORKS = 100


def run(study: Verify, corpus: Corpus, findings: Findings) -> None:
    documents = corpus.long_enough(MIN_WORDS, study.inputs().named, "verify")
    questions = _questions(study, corpus, documents)
    judged = list(dict.fromkeys(work for each in questions for work in [each.questioned, *each.works]))
    calibration = models.calibration(study.calibration)
    with corpus.progress.task("Weighing the evidence", len(questions)) as advance:
        judge = Judge(corpus, documents, judged, calibration)
        for question in questions:
            verdicts.add(findings, question, judge, study.seed)
            advance(1)
    findings.say(finding.finding(study, findings.tables))
    for question in questions:
        for work in question.works:
            if question.is_pooled and study.work and judge.is_copy(study.work, work):
                findings.say(
                    f"But {study.work} is largely the same text as {work}, which was left out for that."
                )
    findings.notes += finding.notes(study, findings.tables["verdicts"])
    findings.note(f"Calibration {models.digest(calibration)}, learned on {calibration.source}.")


def _questions(study: Verify, corpus: Corpus, documents: pl.DataFrame) -> list[Question]:
    works = list(lengths(documents))
    authors = {
        f"{name} (author)" if name in corpus.works else name: _works_of(study, name, corpus, documents)
        for name in dict.fromkeys([name for name in study.against if name not in works] + study.author)
    }
    if not study.against and not study.author and len(works) < 2:
        raise ChatDbError(f"It takes two works of at least {MIN_WORDS} words to compare.")
    if study.all_pairs:
        return [
            Question(first, second, [second]) for first, second in combinations(_few(works, "--where"), 2)
        ]
    if study.work is None:
        _few([work for own in authors.values() for work in own], "--where")
        return [
            Question(work, name, [each for each in own if each != work], is_pooled=True)
            for name, own in authors.items()
            for work in own
        ]
    named = dict.fromkeys(study.against) if study.against or study.author else works
    candidates = _few(
        [each for each in named if each in works and each != study.work], "--against, --author or --where"
    )
    return [Question(study.work, each, [each]) for each in candidates] + [
        Question(study.work, name, longest(own, documents), is_pooled=True) for name, own in authors.items()
    ]


def _few(works: list[str], options: str) -> list[str]:
    if len(works) > MAX_WORKS:
        raise ChatDbError(
            f"{len(works):,} works are too many to compare at once; the limit is {MAX_WORKS}. Choose some "
            f"with {options}. `chat-db compare` shows which works are near each other."
        )
    return works


def _works_of(study: Verify, author: str, corpus: Corpus, documents: pl.DataFrame) -> list[str]:
    known = corpus.documents["author"].drop_nulls().unique()
    if author not in known:
        among = f" among the documents that match `{study.where}`" if study.where else ""
        raise ChatDbError(f"There is no author '{author}'{among}. {did_you_mean(author, known)}")
    theirs = pl.col("author").eq_missing(author)
    others = documents.filter(pl.col("work").ne_missing(study.work))
    mixed = others.filter(theirs.any().over("work") & ~theirs)["work"].unique().sort().to_list()
    if mixed:
        corpus.notes.append(
            f"Only partly by {author}, and so not among that author's works: {listing(mixed)}."
        )
    works = list(lengths(others.filter(theirs.all().over("work"))))
    if len(works) < (1 if study.work else 2):
        raise ChatDbError(f"{author} has no other whole work of {MIN_WORDS} words to compare with.")
    return works
