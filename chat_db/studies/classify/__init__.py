"""Attribution: learn any label, measure honestly how well that works, then label the texts that lack it."""

from typing import Self

from pydantic import model_validator

from chat_db.errors import did_you_mean
from chat_db.store.inputs import Inputs
from chat_db.studies.core.study import AUTHORSHIP_FAMILIES, Families, Keyword, Study, features, option

LEARNERS = {
    "svm": "a support vector machine",
    "winnow": "Balanced Winnow",
    "bayes": "Naive Bayes",
    "ann": "a neural network",
    "delta": "the nearest class by Delta",
}


class Classify(Study):
    """Which author, community or period is an unlabelled text of?

    Example: chat-db classify --label community --features stems --learner ann
    """

    argument = "label"
    flags_its_argument = True
    purpose = (
        "Learns a label from the texts that have it, measures how well that works, and labels the others."
    )
    method = (
        "Each document is a sample, and a long one is cut into several. The learner is tested on five folds, and "
        "nothing, not the vocabulary or its scaling either, is learned from the fold that is tested. Where the label "
        "is constant within authors or works, those are held out whole. Every class weighs the same, and the "
        "intervals come from resampling the held-out groups. A model of all the labelled samples then labels the "
        "others. Where a class is an author, a work is given to it or to none by the evidence of `verify`, and a "
        "sample's score allows for an author who is not among the classes."
    )
    limits = (
        "A label can be recognised by anything that goes with it in this corpus: subject, genre, period or edition. "
        "Single samples are often misplaced, so read runs of them and not one. A work by one of the authors is often "
        "undecided if his labelled works are of another genre."
    )

    label: Keyword = option(
        ..., "The column of documents to learn.", "COLUMN", prompt="Which label?", picks="label"
    )
    features: Families = features("function-words", "affixes")
    learner: Keyword = option("svm", "What learns the label.", choices=LEARNERS)
    hold_out: Keyword | None = option(
        None,
        "What to hold out whole.",
        "COLUMN|none",
        picks="label",
        choices={"none": "a random split"},
        unset="authors or works",
    )
    split: str | None = option(
        None, "One split, such as 70/30.", "70/30", unset="five folds", pattern=r"^[1-9][0-9]/[1-9][0-9]$"
    )
    sample_size: int = option(1000, "Words in a sample.", ge=50)
    top: int = option(2000, "How many of the commonest features of each family to use.", ge=1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.learner not in LEARNERS:
            raise ValueError(f"There is no learner '{self.learner}'. {did_you_mean(self.learner, LEARNERS)}")
        if self.hold_out == self.label:
            raise ValueError(
                f"The label '{self.label}' cannot be held out: each class must be seen in training"
            )
        if self.split and sum(map(int, self.split.split("/"))) != 100:
            raise ValueError("The two shares of --split must add up to 100, as in 70/30")
        return self

    def title(self) -> str:
        return f"classify {self.label}"

    def asked(self) -> str:
        return f"Can a text's {self.label} be told from its style?"

    def inputs(self) -> Inputs:
        held = [self.hold_out] if self.hold_out and self.hold_out != "none" else []
        return Inputs(
            self.where, labels=[self.label, "author", *held], families=self.features + AUTHORSHIP_FAMILIES
        )
