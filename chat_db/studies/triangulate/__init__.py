"""The first paper's Problem 2: learn two works, see where the third goes, and do so for each of the three."""

from typing import Self

from pydantic import model_validator

from chat_db.store.inputs import Inputs
from chat_db.studies.core.study import Families, Study, features, option
from chat_db.wording import listing

WITH_AFFIXES = " and affixes"  # ends the name of the model that decides
SURVIVES = 0.75  # the accuracy of unmasking's last round: half the way from chance to perfect


class Triangulate(Study):
    """Which of three works, if any, lies between the others?

    Example: chat-db triangulate idra midrash-haneelam raya-mehemna
    """

    argument = "works"
    purpose = "Learns each pair of works, and sees which way the passages of the third go."
    method = (
        "For each pair of works, Balanced Winnow learns to tell their passages apart by the commonest features, by "
        "default function words, and again with grammatical affixes added. Each model is tested on contiguous held-out "
        "blocks, learns from equally many passages of both works, and then sorts the passages of the third. A work "
        "lies between the others if most passages of each of them go to it (after Koppel, Mughaz and Akiva), if "
        "under their own model it falls well inside the space between them, and if they differ from it in opposite "
        "ways: the triangle of their distances, by all features or by affixes, is obtuse at that work."
    )
    limits = (
        "Lying between is not a date. The middle work may have come between the others, may have drawn on both, or "
        "may only mix their languages or subjects. Works that can be told apart need not have different authors."
    )

    works: list[str] = option(
        ..., "Three works.", "WORK WORK WORK", prompt="Which three works?", picks="work", count=3
    )
    features: Families = features("function-words")
    sample_size: int = option(500, "Words in a sample.", ge=50)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not len(self.works) == len(set(self.works)) == 3:
            raise ValueError("Name three different works")
        if "affixes" in self.features:
            raise ValueError("Affixes are always added in a second model, so name only the other features")
        return self

    def title(self) -> str:
        return "triangulate " + " ".join(self.works)

    def asked(self) -> str:
        return f"Does one of {listing(self.works)} lie between the others?"

    def inputs(self) -> Inputs:
        return Inputs(self.where, self.works, only_named=True, families=[*self.features, "affixes"])
