"""From the classes of an unlabelled work's samples to an answer for the work as a whole."""

import numpy as np

from chat_db.learners.accuracy import wilson
from chat_db.learners.remoteness import Remoteness
from chat_db.studies.classify.open_set import MIN_WORDS, OpenSetTest
from chat_db.studies.core.experiment import Experiment, overruled
from chat_db.studies.core.findings import NONE, UNDECIDED


def _by_remoteness(classes: list[str], shares: np.ndarray, remoteness: Remoteness | None) -> tuple[str, str]:
    if not remoteness:
        return UNDECIDED, f"ruling out other authors takes {MIN_WORDS:,} words of it and of each class"
    if remoteness.foreign:
        return NONE, "it is as far from every class as a work of another author or genre would be"
    if not remoteness.belongs:
        return UNDECIDED, "it is not near enough to any class to rule out another author"
    if shares[remoteness.label] <= 0.5:
        return UNDECIDED, "its samples are divided among the classes"
    reason = "most of its samples go there, and it is far nearer to that class than to any other"
    return classes[remoteness.label], reason


def attribute(main: Experiment, scores: np.ndarray, test: OpenSetTest | None) -> None:
    """Without a test, one of the classes is taken to be right."""
    findings, sentences = main.findings, []
    for (work,), own in main.guesses(scores).group_by("work", maintain_order=True):
        shares = np.array([(own["predicted"] == name).mean() for name in main.classes])
        if not main.is_learned:
            answer, reason = UNDECIDED, "the label is not recognised clearly better than by chance"
        elif test:
            remoteness, foreign = test.judge(work, main.unknown.filter(work=work)["length"].to_numpy())
            answer, reason = _by_remoteness(main.classes, shares, remoteness)
            own = overruled(own, foreign, NONE)
        elif wilson(shares.max(), len(own)).low > 0.5:
            answer, reason = main.classes[shares.argmax()], "most of its samples go there"
        else:
            answer, reason = UNDECIDED, "no class has a clear majority of its samples"
        findings.add("predictions", own)
        main.add_attribution(work, shares, len(own), answer, reason)
        subject = f"The unlabelled part of {work}" if work in main.known["work"] else work
        votes = f"as are {(own['predicted'] == answer).sum()} of its {len(own)} samples"
        outcomes = {
            NONE: f"is attributed to none of these: {reason}",
            UNDECIDED: f"cannot be attributed: {reason}",
        }
        assumed = "" if test else ", provided that it is of one of these classes"
        sentences.append(f"{subject} {outcomes.get(answer, f'is attributed to {answer}, {votes}{assumed}')}.")
    findings.say_each(sentences, "unlabelled work")
