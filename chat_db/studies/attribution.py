"""From the classes of an unlabelled work's samples to an answer for the work as a whole."""

from dataclasses import dataclass

import polars as pl

from chat_db.learners.novelty import Nearness
from chat_db.learners.validation import wilson
from chat_db.studies.predictions import NONE, UNDECIDED
from chat_db.studies.strangers import MIN_WORDS, Strangers

COLUMNS = ["questioned", "candidate", "share", "samples", "answer", "reason"]


@dataclass(frozen=True)
class Answers:
    predictions: pl.DataFrame
    attributions: pl.DataFrame
    sentence: str


def _by_vote(best: str, share: float, count: int) -> tuple[str, str]:
    if wilson(share, count).low > 0.5:
        return best, "most of its samples go there"
    return UNDECIDED, "no class has a clear majority of its samples"


def _by_nearness(best: str, share: float, nearness: Nearness | None, classes: list[str]) -> tuple[str, str]:
    if not nearness:
        return UNDECIDED, f"ruling out other hands takes {MIN_WORDS:,} words of it and of each class"
    if nearness.foreign:
        return NONE, "it is as far from every class as a work by another hand, or in another genre, would be"
    if not nearness.belongs:
        return UNDECIDED, "it is not near enough to any class to rule out another hand"
    if classes[nearness.label] != best or share <= 0.5:
        return UNDECIDED, "its samples are divided among the classes"
    return best, "most of its samples go there, and it is far nearer to that class than to any other"


def _outcome(answer: str, predicted: pl.Series, checked: bool) -> str:
    if answer == NONE:
        return "goes to none of these (though one of them in another genre can look so)"
    if answer == UNDECIDED:
        return "is undecided"
    votes = f"goes to {answer} ({(predicted == answer).sum()} of {len(predicted)} samples)"
    return votes if checked else f"{votes}, if it is of one of these classes"


def attribute(
    guesses: pl.DataFrame,
    samples: pl.DataFrame,
    classes: list[str],
    learned: bool,
    strangers: Strangers | None,
) -> Answers:
    """`guesses` are the rows of `predictions` for the unlabelled among the samples.

    Without `strangers`, one of the classes is taken to be right.
    """
    partly_labelled = set(samples.drop_nulls("label")["work"])
    predictions, table, sentences = [], [], []
    for (work,), own in guesses.group_by("work", maintain_order=True):
        shares = {name: own["predicted"].to_list().count(name) / len(own) for name in classes}
        best = max(shares, key=lambda name: shares[name])
        if not learned:
            answer, reason = UNDECIDED, "the label is not recognised clearly better than by chance"
        elif strangers:
            nearness, foreign = strangers.judge(work, samples.filter(pl.col("label").is_null(), work=work))
            answer, reason = _by_nearness(best, shares[best], nearness, classes)
            own = own.with_columns(
                predicted=pl.when(pl.Series(foreign)).then(pl.lit(NONE)).otherwise("predicted")
            )
            own = own.with_columns(score=pl.when(pl.col("predicted") != NONE).then("score"))
        else:
            answer, reason = _by_vote(best, shares[best], len(own))
        predictions.append(own)
        table += [(work, name, share, len(own), answer, reason) for name, share in shares.items()]
        subject = f"The unlabelled part of {work}" if work in partly_labelled else work
        sentences.append(f"{subject} {_outcome(answer, own['predicted'], checked=bool(strangers))}.")
    sentence = (
        " ".join(sentences) if len(sentences) <= 4 else f"{len(sentences)} unlabelled works were judged."
    )
    attributions = pl.DataFrame(table, schema=COLUMNS, orient="row").with_columns(
        model=pl.lit(guesses["model"][0])
    )
    return Answers(pl.concat(predictions), attributions, sentence)
