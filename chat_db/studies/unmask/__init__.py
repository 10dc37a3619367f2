"""The first paper's Problem 1."""

from typing import Self

from pydantic import model_validator

from chat_db.store.inputs import Inputs
from chat_db.studies.core.study import Families, Names, Study, features, option


class Unmask(Study):
    """Does a work differ from a candidate throughout, or in a few words only?

    Example: chat-db unmask Meyuchasot --against "Rashba IV" --against "Ran on Shabbat"
    """

    argument = "work"
    purpose = "Ranks candidate works by how soon they can no longer be told from it. It gives curves, and no verdict."
    method = (
        "Both works are cut into running samples of equal length, and equally many are drawn from each. Balanced "
        "Winnow learns to tell them apart by their most frequent features, by default function words. Those that "
        "weigh most are dropped and it learns again, round after round. Accuracy is measured on five contiguous "
        "held-out blocks and averaged over repeated draws; vocabulary, scaling and dropped words come from the "
        "training blocks alone (after Koppel, Mughaz and Akiva)."
    )
    limits = (
        "Some candidate always comes first, even if the author is not among them. A shared subject or genre also "
        "makes a curve fall, and a change of genre can keep one author's curve high. Curves are comparable only "
        "within one study."
    )

    work: str = option(..., "The work in question.", prompt="Which work?", picks="work")
    against: Names = option(
        [], "A candidate.", "WORK", prompt="Against which candidates?", picks="work", unset="all"
    )
    features: Families = features("function-words")
    sample_size: int = option(500, "Words in a sample.", ge=50)
    words: int = option(130, "Size of the vocabulary.", ge=2)
    drop: int = option(5, "Words dropped in each round.", ge=1)
    rounds: int = option(10, "Number of rounds.", ge=2)
    repeats: int = option(5, "Draws of samples to average over.", ge=1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.work in self.against:
            raise ValueError(f"'{self.work}' cannot be set against itself")
        if self.drop * (self.rounds - 1) >= self.words:
            raise ValueError(
                f"Dropping {self.drop} words a round leaves none of {self.words} for the last round"
            )
        return self

    def title(self) -> str:
        return f"unmask {self.work}"

    def asked(self) -> str:
        return f"From which work does {self.work} differ in a few words only?"

    def inputs(self) -> Inputs:
        return Inputs(self.where, [self.work, *self.against], bool(self.against), families=self.features)
