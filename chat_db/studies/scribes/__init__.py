"""The first paper's Problem 3: from which witness is this fragment?"""

from pydantic import field_validator

from chat_db.store.inputs import Inputs
from chat_db.studies.core.study import Family, Keyword, Names, Study, option
from chat_db.wording import listing


class Scribes(Study):
    """Which manuscript is this fragment from?

    Example: chat-db scribes --where "work = 'Mishnah'"
    """

    purpose = (
        "Tells the witnesses of a work apart by their spelling, and assigns fragments to them or to none."
    )
    method = (
        "Only passages that several witnesses have are used, and all witnesses of a passage stay in one fold. With "
        "forms, those that occur often enough are ranked by H', which is high for a form that the witnesses of one "
        "passage use unevenly, and Naive Bayes learns from the top ones (after Koppel, Mughaz and Akiva), and "
        "from the runs of letters in which the collated witnesses most often differ in the same word. With "
        "variants, it learns which spelling of each word a scribe prefers, and is tested on texts that it has not "
        "seen. Ranking, grouping and smoothing come from the training passages alone. A fragment is always judged by "
        "variants. It goes to a witness only if it fits him as well as his own held-out passages do, and if he does "
        "not have its text already in other words."
    )
    limits = (
        "A manuscript that spells much as one of these witnesses does can pass for it, and most fragments are from "
        "none of them. The habits of a modern transcriber count as the scribe's."
    )

    features: Family = option(
        "forms", "What to tell the witnesses apart by; usually forms or variants.", picks="family"
    )
    fragment: Names = option(
        [],
        "A witness to ask about, not to learn from.",
        "NAME",
        prompt="Which fragments?",
        picks="fragment",
        unset="short texts without a witness",
    )
    hold_out: Keyword | None = option(
        None,
        "The column that names each text.",
        "COLUMN",
        picks="label",
        unset="passages; for variants, works or tractates",
    )
    min_count: int = option(10, "How often a form or a run of letters must occur.", ge=1)
    top: int = option(200, "How many forms to take, by H'.", ge=2)
    letters: int = option(
        2000, "How many runs of letters to add to them, by the collation; 0 is as in the paper.", ge=0
    )

    @field_validator("hold_out")
    @classmethod
    def _column(cls, name: str | None) -> str | None:
        """The witnesses of a passage always stay together, so passages are the least that is held out."""
        return "passage" if name == "none" else name

    def title(self) -> str:
        return "scribes" if self.features == "forms" else f"scribes by {self.features}"

    def asked(self) -> str:
        if self.fragment:
            return f"Which manuscript is {listing(self.fragment)} from?"
        return f"Can the manuscripts be told apart by their {self.features.replace('-', ' ')}?"

    def inputs(self) -> Inputs:
        labels = [self.hold_out] if self.hold_out else []
        return Inputs(self.where, labels=labels, families=[self.features, "words"], witnessed=True)
