"""Distances between works, with the tree and the map of classical stylometry."""

from typing import Literal

from chat_db.store.inputs import Inputs
from chat_db.studies.core.study import Families, Keyword, Study, features, option

DELTAS = {"cosine": "cosine Delta", "burrows": "Burrows' Delta", "eder": "Eder's Delta"}


class Compare(Study):
    """Distances between works, as a table, a tree and a map.

    Example: chat-db compare --colour genre
    """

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
    distance: Literal["cosine", "burrows", "eder"] = option("cosine", "Which Delta: cosine, burrows or eder.")
    colour: Keyword = option("author", "The metadata column to colour by.", "COLUMN", "--color")

    def inputs(self) -> Inputs:
        return Inputs(self.where, labels=[self.colour], families=self.features)
