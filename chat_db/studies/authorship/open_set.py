"""Whether an unlabelled work, or a sample of it, is by one of the classes' authors at all: the evidence of `verify`."""

from itertools import combinations

import numpy as np
import polars as pl

from chat_db.studies.authorship.judge import MIN_WORDS, Judge, Verdict, longest
from chat_db.studies.authorship.model import Model
from chat_db.studies.authorship.stretches import Divided, replaced
from chat_db.studies.authorship.style.counts import Text, Usage
from chat_db.studies.core.corpus import SPANS, Corpus, lengths, spans
from chat_db.studies.core.experiment import Experiment

SECTION = 3000  # words, in which the gap in phrases can be measured
CANDIDATES = 8  # classes that a work is weighed against, those of its highest scores


def _texts(documents: pl.DataFrame) -> pl.DataFrame:
    """A work is one text for each of its labels, and the short works of a class are one text together."""
    label = pl.col("label")
    stands_alone = (pl.col("length").sum().over("work", "label") >= MIN_WORDS) | label.is_null()
    work = pl.when(stands_alone).then("work").otherwise(pl.lit(""))
    name = pl.concat_str(work, label, separator="\x1f", ignore_nulls=True)
    return documents.filter(pl.col("length") > 0).with_columns(work=name)


class OpenSetTest:
    """Built from documents with a `label`, which is null where it is unknown."""

    def __init__(
        self,
        corpus: Corpus,
        documents: pl.DataFrame,
        main: Experiment,
        sample_size: int,
        divided: Divided,
        model: Model,
    ) -> None:
        texts, label = spans(_texts(documents), "work"), pl.col("label")
        self._classes = [longest(list(lengths(texts.filter(label == name))), texts) for name in main.classes]
        unlabelled = documents.filter(label.is_null())
        texts = replaced(texts, divided)
        first = -1 - sum(map(len, divided.values()))  # the stretches have the units above it
        cut = corpus.query(f"from sample_spans({sample_size}, spans := {SPANS})", spans(unlabelled))
        samples = main.unknown.select("document_id", "sample", unit=first - pl.int_range(pl.len()))
        samples = samples.join(cut.drop("unit"), ["document_id", "sample"], maintain_order="left")
        judged = [
            *lengths(texts.filter(label.is_null())),
            *(work for works in self._classes for work in works),
        ]
        self._judge = Judge(corpus, texts, judged, model, "authorship", samples, groups_with_questioned=False)

    def has_copies(self) -> bool:
        return any(
            self._judge.is_copy(first[0], second[0]) for first, second in combinations(self._classes, 2)
        )

    def has_several_authors(self) -> bool:
        """Whether most classes are works of many hands, or most with several works have one by another author."""
        if np.mean([self._judge.is_collective(works[0]) for works in self._classes]) > 0.5:
            return True
        answers = [self._judge(works[0], works[1:]).answer for works in self._classes if len(works) > 1]
        return answers.count("different") > len(answers) / 2

    def verdicts(self, work: str, scores: np.ndarray) -> dict[int, Verdict]:
        """By the number of each class, from the classifier's scores of the work's samples."""
        nearest = np.argsort(-scores.mean(axis=0), kind="stable")[:CANDIDATES].tolist()
        return {label: self._judge(work, self._classes[label]) for label in nearest}

    def _log_odds(self, samples: list[Text], verdicts: dict[int, Verdict]) -> np.ndarray:
        """That some samples are by each class, against an absent author."""
        log_odds, usage = np.full(len(self._classes), -np.inf), Usage.pooled([text.usage for text in samples])
        for label, verdict in verdicts.items():
            log_odds[label] = verdict.weighing.of_passage(usage) if verdict.weighing and usage.length else 0
        return log_odds

    def of_samples(self, rows: np.ndarray, verdicts: dict[int, Verdict]) -> np.ndarray:
        return np.array([self._log_odds([self._judge.passages[row]], verdicts) for row in rows])

    def of_sections(self, rows: np.ndarray, verdicts: dict[int, Verdict]) -> np.ndarray:
        """For each sample, the log odds of the section that it lies in."""
        texts = [self._judge.passages[row] for row in rows]
        sizes = np.array([text.length for text in texts])
        middles = (sizes.cumsum() - sizes / 2) / (sizes.sum() + 1)
        sections = np.unique(np.floor(middles * (sizes.sum() // SECTION)), return_inverse=True)[1]
        members = np.split(np.arange(len(rows)), np.flatnonzero(np.diff(sections)) + 1)
        return np.array([self._log_odds([texts[each] for each in own], verdicts) for own in members])[
            sections
        ]


def test(
    corpus: Corpus,
    documents: pl.DataFrame,
    main: Experiment,
    sample_size: int,
    divided: Divided,
    model: Model,
) -> OpenSetTest | None:
    """None if the classes are no authors, as communities or witnesses are not."""
    authors = documents.drop_nulls("label").select("label", "author").unique()
    if authors.drop_nulls("author")["label"].is_duplicated().any():
        return None
    found = OpenSetTest(corpus, documents, main, sample_size, divided, model)
    is_unsuited = found.has_copies() or (authors["author"].has_nulls() and found.has_several_authors())
    return None if is_unsuited else found
