"""From the classes of an unlabelled work's samples to an answer for the work as a whole."""

from itertools import chain

import numpy as np
import polars as pl
from scipy.special import expit, logit, softmax

from chat_db.learners.accuracy import wilson
from chat_db.studies.authorship.judge import Verdict
from chat_db.studies.authorship.open_set import OpenSetTest
from chat_db.studies.authorship.stretches import Divided, prevailing
from chat_db.studies.authorship.style.calibration import DIFFERENT, SAME
from chat_db.studies.core.experiment import Experiment, overruled
from chat_db.studies.core.findings import NONE, UNDECIDED
from chat_db.wording import listing


def _unrecognised(main: Experiment, best: int, near: list[int]) -> str | None:
    """Why a class cannot be named: the model mostly misses a rival, and takes him for it, or he is near in style."""
    for rival, name in enumerate(main.classes):
        given = main.guess[main.truth == rival]
        right, taken = (given == rival).sum(), (given == best).sum()
        if rival != best and right < len(given) / 2 and (taken > right or rival in near):
            return (
                f"the model cannot rule out {name}, of whose {len(given):,} samples it recognises {right:,}"
            )
    return None


def _by_votes(main: Experiment, shares: np.ndarray, samples: int) -> tuple[str, str]:
    if wilson(shares.max(), samples).low <= 0.5:
        return UNDECIDED, "no class has a clear majority of its samples"
    if rival := _unrecognised(main, int(shares.argmax()), []):
        return UNDECIDED, rival
    return main.classes[shares.argmax()], "most of its samples go there"


def _by_verdicts(main: Experiment, shares: np.ndarray, verdicts: dict[int, Verdict]) -> tuple[str, str]:
    best = max(verdicts, key=lambda label: (verdicts[label].answer == "same", shares[label]))
    same = [main.classes[label] for label, each in verdicts.items() if each.answer == "same"]
    if all(each.answer == "different" for each in verdicts.values()):
        return NONE, "its style is probably another author's than that of any class"
    if refusal := verdicts[best].refusal:
        return UNDECIDED, f"against {main.classes[best]}, {refusal}"
    if not same:
        chance = np.floor(verdicts[best].probability * 100) / 100
        return (
            UNDECIDED,
            f"its style gives only a probability of {chance:.2f} that it is by {main.classes[best]}",
        )
    least = logit(verdicts[best].probability) - logit(SAME)
    near = [label for label, each in verdicts.items() if logit(each.probability) > least]
    if rival := _unrecognised(main, best, near):
        return UNDECIDED, rival
    if len(same) > 1:
        return UNDECIDED, f"its style passes for that of {listing(same)} alike"
    if shares[best] <= 0.5:
        return UNDECIDED, f"its style is that of {same[0]}, but its samples are divided among the classes"
    return main.classes[best], "most of its samples go there, and its style is probably that author's"


def _doubted(
    guesses: pl.DataFrame, votes: np.ndarray, answer: str, samples: np.ndarray, sections: np.ndarray
) -> pl.DataFrame:
    """The guesses for a work's samples, in the light of the log odds of each class against an absent author.

    He is taken to be as likely as any one class. A class is named only if the sample or its section is probably its.
    """
    own, around = (
        softmax(np.pad(log_odds, [(0, 0), (0, 1)]), axis=1)[np.arange(len(votes)), votes]
        for log_odds in (samples, sections)
    )
    guesses = guesses.with_columns(score=pl.min_horizontal("score", pl.Series(own)))
    guesses = overruled(guesses, np.maximum(own, around) < 0.5, UNDECIDED)
    return overruled(
        guesses, own < SAME if answer == NONE else expit(sections.max(axis=1)) <= DIFFERENT, NONE
    )


def _texts(samples: pl.DataFrame, divided: Divided) -> pl.Series:
    """Each sample's work or, in one with seams, the stretch that has its middle."""
    texts, middle = samples["work"].clone(), pl.col("first_position") + pl.col("length") // 2
    middles = samples.select("document_id", middle=middle).with_row_index()
    for stretch in chain.from_iterable(divided.values()):
        inside = pl.col("middle").is_between("first_position", "last_position")
        texts.scatter(middles.join(stretch.spans, "document_id").filter(inside)["index"].sort(), stretch.name)
    return texts


def _add_wholes(main: Experiment, scores: np.ndarray, divided: Divided, answers: dict[str, str]) -> None:
    for work, stretches in divided.items():
        votes = scores[(main.unknown["work"] == work).to_numpy()].argmax(axis=1)
        answer, reason = prevailing(stretches, [answers.get(each.name, UNDECIDED) for each in stretches])
        shares = np.bincount(votes, minlength=len(main.classes)) / len(votes)
        main.add_attribution(work, shares, len(votes), answer, reason)


def attribute(main: Experiment, scores: np.ndarray, test: OpenSetTest | None, divided: Divided) -> None:
    """Without a test, one of the classes is taken to be right."""
    findings, sentences, answers = main.findings, [], {}
    guesses = main.guesses(scores).with_row_index().with_columns(text=_texts(main.unknown, divided))
    for (work,), own in guesses.partition_by("text", include_key=False, as_dict=True).items():
        rows = own.drop_in_place("index").to_numpy()
        votes = scores[rows].argmax(axis=1)
        shares = np.bincount(votes, minlength=len(main.classes)) / len(own)
        if test:
            verdicts = test.verdicts(work, scores[rows])
            answer, reason = _by_verdicts(main, shares, verdicts)
            own = _doubted(
                own, votes, answer, test.of_samples(rows, verdicts), test.of_sections(rows, verdicts)
            )
        else:
            answer, reason = _by_votes(main, shares, len(own))
        if not main.is_learned:
            answer, reason = UNDECIDED, "the label is not recognised clearly better than by chance"
        answers[work] = answer
        findings.add("predictions", own)
        main.add_attribution(work, shares, len(own), answer, reason)
        subject = f"The unlabelled part of {work}" if work in main.known["work"] else work
        agreeing = f"as are {(own['predicted'] == answer).sum()} of its {len(own)} samples"
        outcomes = {
            NONE: f"is attributed to none of these: {reason}",
            UNDECIDED: f"cannot be attributed: {reason}",
        }
        assumed = "" if test else ", provided that it is of one of these classes"
        sentences.append(
            f"{subject} {outcomes.get(answer, f'is attributed to {answer}, {agreeing}{assumed}')}."
        )
    _add_wholes(main, scores, divided, answers)
    findings.say_each(sentences, list(answers.values()), "unlabelled text")
