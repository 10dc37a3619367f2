"""Same author or not, as a calibrated probability."""

import json
from typing import Any, Self

from pydantic import field_validator, model_validator

from chat_db import digests
from chat_db.store.inputs import Inputs
from chat_db.studies.core.study import Names, Study, option


class Verify(Study):
    """Same author or not, as a probability.

    Example: chat-db verify Meyuchasot --author Rashba
    """

    argument = "work"
    method = (
        "Source references, censors' substitutes and every run of five words that two works share are taken out. "
        "Ten measures then compare the pair: the level and the fall of the unmasking curve, the gaps in their "
        "commonest words and phrases, and, against the warehouse's other works, Burrows' Delta, cosine Delta, pairs "
        "and triples of words, pairs with the subject masked, and the impostors method. A logistic model, learned "
        "for each length of text and number of impostors, allows for a shared subject and turns them into a "
        "probability at even prior odds. From 0.9 the verdict is same, and up to 0.1 different. Author "
        "labels are no evidence."
    )
    limits = (
        "The probability starts from even odds and knows nothing of dates or manuscripts. Among many candidates, "
        "one can come out the same by chance. A pupil, a close school or a shared subject can pass for one author, "
        "above all when no other work of that kind is in the warehouse. One author in two genres is often "
        "undecided. A work is judged as a whole, so a compilation has no right answer."
    )

    work: str | None = option(None, "The work in question, or its part WORK@FROM..TO.")
    against: Names = option(
        [], "A candidate work, or an author; may be repeated.  [default: all works]", "WORK"
    )
    author: Names = option(
        [], "Compare with all this author's other works together; may be repeated.", "NAME"
    )
    all_pairs: bool = option(False, "Compare every pair of works.")
    calibration: Any = option(None, "One from `chat-db train verifier`.  [default: shipped]", "FILE")

    @field_validator("calibration")
    @classmethod
    def _content(cls, given: Any) -> Any:
        """A study keeps the file's content, so that it outlives the file."""
        if given is None:
            return None
        from chat_db.studies.verify import calibrations

        return calibrations.load(given).model_dump(mode="json")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.all_pairs and (self.work is not None or self.against or self.author):
            raise ValueError("--all-pairs takes no work, --against or --author; narrow it with --where")
        if not self.all_pairs and self.work is None:
            raise ValueError("Name the work in question, or give --all-pairs")
        if self.work in self.against:
            raise ValueError(f"'{self.work}' cannot be set against itself")
        return self

    def title(self) -> str:
        named = [*self.against, *(f"author {name}" for name in self.author)]
        return f"verify {self.work or 'all pairs'}" + (f" against {' '.join(named)}" if named else "")

    def inputs(self) -> Inputs:
        return Inputs(
            self.where,
            named=[] if self.work is None else [self.work, *self.against],
            labels=["author"] if self.against or self.author else [],  # only to find an author's works
            families=["masked-pairs"],  # it reads all of the analysis that the other families do
            models=digests.of_text(json.dumps(self.calibration)),
        )
