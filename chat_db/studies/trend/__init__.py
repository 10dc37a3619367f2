"""A query's rate by year, community or any other label."""

from typing import Literal

from chat_db.store.inputs import Inputs
from chat_db.studies.core.study import Keyword, Study, option


class Trend(Study):
    """How does the use of a word vary by time or place?

    Example: chat-db trend "בר מינן" --by community
    """

    argument = "query"
    purpose = "Gives the rate of a word or phrase for each value of a label, such as year or community, with intervals."
    method = (
        "The hits are those of `search`, outside source references, in one witness of each work. A rate is hits over "
        "words. Its 95% interval allows for chance, and for how far the works of one value differ, by a negative "
        "binomial model. By work or witness, it allows for how far their documents differ."
    )
    limits = (
        "The works in the warehouse are taken for a fair sample, and as independent, though several may be one "
        "author's. Genre and subject move a rate too."
    )

    query: str = option(
        ..., "A word, a phrase or any query, as for `chat-db search`.", prompt="Which word or phrase?"
    )
    by: Keyword = option(
        "work",
        "The label to group by, such as year or community.",
        "COLUMN",
        prompt="By which label?",
        picks="label",
    )
    level: Literal["word", "form", "root", "stem", "affix", "letters", "pattern"] = option(
        "word",
        "What to match.",
        choices=dict.fromkeys(["word", "form", "root", "affix", "letters", "pattern"], ""),
    )
    prefixes: bool = option(False, "Let each word have particles before it.")
    any_spelling: bool = option(False, "Allow a ו or י more or less.")
    step: int | None = option(None, "Group numbers in ranges of so many: 100 for centuries.", "N", ge=1)

    def title(self) -> str:
        return f"trend {self.query} by {self.by}"

    def asked(self) -> str:
        return f"How does the rate of {self.query} vary by {self.by}?"

    def inputs(self) -> Inputs:
        return Inputs(self.where, labels=[self.by], families=["words", "stems", "affixes"])
