"""Chooses the questions, and has each judged."""

from dataclasses import replace
from itertools import combinations

import polars as pl

from chat_db.errors import ChatDbError
from chat_db.studies.authorship import stretches, verdicts
from chat_db.studies.authorship.judge import MIN_WORDS, Judge, longest
from chat_db.studies.authorship.model import Model, digest, read_calibration, shipped
from chat_db.studies.authorship.style.verifier import Withheld
from chat_db.studies.authorship.verdicts import Question
from chat_db.studies.core.corpus import Corpus, lengths, spans
from chat_db.studies.core.findings import Findings
from chat_db.studies.verify import Verify, finding, wholes

MAX_WORKS = 100


def run(study: Verify, corpus: Corpus, findings: Findings, model: Model | None = None) -> None:
    model = model or shipped()
    if study.calibration is not None:
        model = replace(model, calibration=read_calibration(study.calibration), card=None)
    documents = corpus.long_enough(MIN_WORDS, study.inputs().named, "verify")
    questions, texts = _questions(study, corpus, documents), spans(documents, "work")
    doubted = [] if study.all_pairs else [each.questioned for each in questions]
    divided = stretches.divide(corpus, findings, texts.filter(pl.col("work").is_in(doubted)), model)

    def parted(work: str) -> list[str]:
        return [each.name for each in divided.get(work, [])] or [work]

    questions = [
        replace(question, questioned=name, works=[part for work in question.works for part in parted(work)])
        for question in questions
        for name in parted(question.questioned)
    ]
    with corpus.progress.task("Weighing the evidence", len(questions)) as advance:
        judge = Judge(corpus, stretches.replaced(texts, divided), verdicts.works_in(questions), model)
        answers = verdicts.answer(questions, judge, divided)
        for at, question in enumerate(questions):
            pair = [question.questioned, question.candidate]
            are_parts = not question.is_pooled and corpus.title(pair[0]) == corpus.title(pair[1])
            if (
                are_parts
                and answers[at].answer == "same"
                and stretches.has_seam_between(corpus, texts, pair, model)
            ):
                answers[at] = answers[at].withheld(Withheld.SEAM)
            if study.work not in divided:
                verdicts.add_unmasking(findings, question, answers[at], judge, study.seed)
            advance(1)
    verdicts.add(findings, questions, answers)
    for work, own in divided.items():
        wholes.add(findings, work, own)
    findings.say(finding.finding(study, findings.tables))
    for question in questions:
        for work in question.works:
            if question.is_pooled and study.work and judge.is_copy(question.questioned, work):
                findings.say(
                    f"But {question.questioned} is largely the same text as {work}, which was left out for that."
                )
    findings.notes += finding.notes(study, findings.tables["verdicts"], model.card)
    findings.note(f"Calibration {digest(model.calibration)}, learned on {model.calibration.source}.")


def _questions(study: Verify, corpus: Corpus, documents: pl.DataFrame) -> list[Question]:
    works = list(lengths(documents))
    authors = {
        f"{name} (author)" if name in corpus.works else name: verdicts.works_of(
            corpus, documents, name, study.work
        )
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
