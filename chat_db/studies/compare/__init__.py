"""Distances between works, with the tree and the map of classical stylometry."""

from typing import Literal

from chat_db.store.inputs import Inputs
from chat_db.studies.core.study import Families, Keyword, Study, features, option
from chat_db.wording import listing

DELTAS = {"cosine": "cosine Delta", "burrows": "Burrows' Delta", "eder": "Eder's Delta"}


class Compare(Study):
    """Which works are near each other in style?

    Example: chat-db compare --colour genre
    """

    purpose = "Draws three or more works as a tree and a map, and names the nearest neighbour of each."
    method = (
        "Each work is described by the relative frequencies of the commonest features, standardised over the works. "
        "The distance is cosine Delta unless Burrows' or Eder's was chosen. The tree joins works by Ward's method, "
        "and a branch's support is the share of 200 trees from resampled features that have it. The map is classical "
        "multidimensional scaling."
    )
    limits = (
        "Genre, period, language and shared text draw works together as an author does, and every work has a nearest "
        "neighbour. Distances change when works are added. The map shows only part of the distances, and is no "
        "attribution: `chat-db verify` weighs that."
    )

    features: Families = features("function-words")
    top: int = option(300, "How many of each family's commonest features to use.", ge=2, le=20_000)
    culling: float = option(0, "Use only features that this percentage of the works has.", ge=0, le=100)
    distance: Literal["cosine", "burrows", "eder"] = option("cosine", "Which Delta.", choices=DELTAS)
    colour: Keyword = option(
        "author",
        "The metadata column to colour by.",
        "COLUMN",
        "--color",
        prompt="Coloured by which label?",
        picks="label",
    )

    def asked(self) -> str:
        return f"Which works are near each other in their {listing(self.features).replace('-', ' ')}?"

    def inputs(self) -> Inputs:
        return Inputs(self.where, labels=[self.colour], families=self.features)
