"""All witnesses of a work word under word, their agreements, and the place of a fragment among them."""

from chat_db.store.inputs import Inputs
from chat_db.studies.core.study import Names, Study, option


class Collate(Study):
    """How do the witnesses of a work differ?

    Example: chat-db collate Mishnah
    """

    argument = "work"
    purpose = (
        "Sets manuscripts and editions word under word, draws their tree, and places fragments among them."
    )
    method = (
        "The witnesses of each passage are aligned, the longest first, so that neither their order nor their names "
        "matter. Readings that differ only in spelling, abbreviation or word division agree. A gap is a lacuna where "
        "the text marks a loss, breaks off, or lacks 40 words; otherwise it is an omission. Agreements count the real "
        "variants at the places where both witnesses are extant. The tree is neighbour joining on those, and a "
        "branch's support is the share of 200 trees from resampled stretches that have it. A fragment is placed by "
        "its parallels with the witnesses, and has no part in the tree."
    )
    limits = (
        "The tree shows likeness, and is no stemma: it has no root, does not tell an error from an original reading, "
        "and cannot show a scribe who used two copies. Spelling is told from variant by the letters alone, so read "
        "any variant that you cite."
    )

    work: str = option(..., "A work that has several witnesses.", prompt="Which work?", picks="work")
    fragment: Names = option(
        [],
        "A witness or short work to place by its words, outside the tree.",
        "NAME",
        prompt="With which fragments?",
        picks="fragment",
    )

    def title(self) -> str:
        return f"collate {self.work}"

    def asked(self) -> str:
        return f"How do the witnesses of {self.work} differ?"

    def inputs(self) -> Inputs:
        return Inputs(self.where, [self.work], families=["variants", "words", "affixes"], witnessed=True)
