"""Same author or not, as a calibrated probability."""

import json
from typing import Any, Self

from pydantic import field_validator, model_validator

from chat_db import digests
from chat_db.store.inputs import Inputs
from chat_db.studies.core.study import AUTHORSHIP_FAMILIES, Names, Study, option
from chat_db.wording import listing


class Verify(Study):
    """Did one author write these books?

    Example: chat-db verify Meyuchasot --author Rashba
    """

    argument = "work"
    purpose = "Gives a probability and a verdict: same, different or undecided. Two works are enough."
    method = (
        "Source references, quotations of the Bible, Mishnah and Talmud, and text that one work borrows from another "
        "are taken out. Each text's use of 8,000 words and word pairs is regressed on the works of some 300 known "
        "authors, which takes out its genre, period and school. The evidence is the likeness of what is left; the gaps "
        "in the pair's commonest phrases, and in the period and community that their styles suggest; and, against "
        "three or more works of an author, how far the text lies outside their own spread. A logistic model allows for "
        "the lengths and for a shared genre and subject, and gives a probability at even prior odds. From 0.9 the "
        "verdict is same, and up to 0.1 different. Likeness is not counted in a work of many hands, or where fewer "
        "than three other authors of that kind of text are known."
    )
    limits = (
        "The probability starts from even odds and knows nothing of manuscripts or history. Among many candidates, "
        "one can come out the same by chance. A pupil or a close school can pass for one author, and one author in two "
        "genres is often undecided. A questioned work is judged by its stretches if it has a seam; a candidate is "
        "judged whole."
    )

    work: str | None = option(None, "The work in question.", prompt="Which work?", picks="work")
    against: Names = option(
        [],
        "A candidate work, or an author.",
        "WORK",
        prompt="Against which works?",
        picks="work",
        unset="all",
    )
    author: Names = option(
        [],
        "Compare with this author's other works; without a work, test each of his.",
        "NAME",
        prompt="Or against which authors?",
        picks="author",
    )
    all_pairs: bool = option(False, "Compare every pair of works.", prompt="Or all with each other?")
    calibration: Any = option(
        None, "One from `chat-db train verifier`.", "FILE", picks="file", unset="the shipped one"
    )

    @field_validator("calibration")
    @classmethod
    def _content(cls, given: Any) -> Any:
        """A study keeps the file's content, so that it outlives the file."""
        if given is None or isinstance(given, dict):
            return given
        from chat_db.studies.authorship.model import read_calibration

        return read_calibration(given).model_dump(mode="json")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.all_pairs and (self.work is not None or self.against or self.author):
            raise ValueError("--all-pairs takes no work, --against or --author; narrow it with --where")
        if not self.all_pairs and self.work is None and (self.against or not self.author):
            raise ValueError("Name the work in question, or give --author alone, or --all-pairs")
        if self.work in self.against:
            raise ValueError(f"'{self.work}' cannot be set against itself")
        return self

    def title(self) -> str:
        named = [*self.against, *(f"author {name}" for name in self.author)]
        if self.work is None:
            return f"verify {' '.join(named) or 'all pairs'}"
        return f"verify {self.work}" + (f" against {' '.join(named)}" if named else "")

    def asked(self) -> str:
        if self.all_pairs:
            return "Which works share an author?"
        if self.work is None:
            return f"Are all the works of {listing(self.author)} by one author?"
        return f"Does {self.work} share its author with {listing([*self.against, *self.author]) or 'another work'}?"

    def inputs(self) -> Inputs:
        return Inputs(
            self.where,
            named=[] if self.work is None else [self.work, *self.against],
            labels=["author"],  # to find an author's works, and rivals
            families=AUTHORSHIP_FAMILIES,
            models=digests.of_text(json.dumps(self.calibration)),
        )
