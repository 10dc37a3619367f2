"""Who borrowed what: the stretches in which works run parallel."""

from typing import Self

from pydantic import model_validator

from chat_db.store.inputs import Inputs
from chat_db.studies.core.study import Names, Study, option
from chat_db.wording import listing


class Parallels(Study):
    """Who borrowed what?

    Example: chat-db parallels Mishnah --against Tosefta
    """

    argument = "work"
    purpose = "Finds the text that works share, in spite of spelling and of words added, dropped or changed."
    method = (
        "Words are compared without their prefixes and vowel letters, and with abbreviations spelled out. Places "
        "where three or four words are alike but for one are chained and extended, after Shmidman, Koppel and Porat. "
        "A stretch is a parallel if the words that both have, in the same order, weigh enough: a rare word weighs "
        "more than a common one. It is set apart as a quotation if little is left of it without what an older "
        "source has too, and as a formula if little is left without runs of four words that recur in eight places."
    )
    limits = (
        "A parallel does not show which work borrowed, or that either did: both may have it from a source that is "
        "not in the warehouse. Short ones are often only a shared turn of phrase. A paraphrase or a translation, in "
        "which no three words of four stay, is not found."
    )

    work: str | None = option(
        None, "The work whose parallels are sought.", "WORK", prompt="Which work?", picks="work"
    )
    against: Names = option(
        [],
        "A work to compare with, which may be itself.",
        "WORK",
        prompt="Against which works?",
        picks="work",
        unset="all others",
    )
    all: bool = option(
        False, "Compare all works with each other, and each with itself.", prompt="Or all with each other?"
    )
    source: Names = option(
        [],
        "A further work that others quote, beside the Bible, Mishnah, Talmud and Midrash.",
        "WORK",
        picks="work",
    )
    min_words: int = option(
        5, "The words in common that a parallel needs. Common words must be more.", ge=4, le=1000
    )
    aligned: int = option(
        25_000, "Words of the parallels that reports and exports show aligned.", "WORDS", ge=0, le=1_000_000
    )

    @model_validator(mode="after")
    def _one_question(self) -> Self:
        if self.all == bool(self.work) or (self.all and self.against):
            raise ValueError("Name a work, with any --against, or else give --all, with any --where.")
        return self

    def title(self) -> str:
        return f"parallels {self.work or 'all'}"

    def asked(self) -> str:
        if self.work is None:
            return "What text do the works share?"
        return f"What does {self.work} share with {listing(self.against) or 'the other works'}?"

    def inputs(self) -> Inputs:
        named = [self.work, *self.against] if self.work else []
        return Inputs(self.where, named, bool(self.against), families=["words", "affixes"], sourced=True)
