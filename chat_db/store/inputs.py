"""What a study reads."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Inputs:
    where: str | None = None  # the user's filter on `documents`
    named: list[str] = field(default_factory=list)  # works and parts; authors too, if `labels` has author
    only_named: bool = False  # or else all works, also those that come later
    labels: list[str] = field(default_factory=list)  # beyond work, witness and passage
    families: list[str] = field(default_factory=list)
    witnessed: bool = False  # only works with witnesses, and what could be a fragment of one
    sourced: bool = False  # it reads the rest of the warehouse too, for the works that those quote
    models: str = ""  # a digest of any models that the user gave
