"""The one weighing of authorship evidence. Likeness counts only where rivals show what a whole corpus shares."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from scipy.special import expit, logit

from chat_db.studies.authorship.style.calibration import Calibration
from chat_db.studies.authorship.style.counts import Usage
from chat_db.studies.authorship.style.evidence import EVIDENCE, LIKENESSES, SPREAD, Candidate, Pair
from chat_db.studies.authorship.style.reference import ONE_KIND, Reference, Style

MIN_RIVALS = 3
UNLIKE_HABITS = 0.85  # the most that the other evidence can give, where the likenesses count against
OUTSIDE = 3  # standard deviations of an author's own works, which few of them pass


class Withheld(Enum):
    """Why likeness is not counted."""

    COLLECTIVE = auto()
    UNRIVALLED = auto()
    OUTSIDE_SPREAD = auto()
    SEAM = auto()
    OTHER_HAND = auto()


@dataclass(frozen=True)
class Weighing:
    verifier: "Verifier"
    pair: Pair
    parts: dict[str, float]  # what each piece of evidence adds to the log odds
    withheld: Withheld | None = None

    @property
    def log_odds(self) -> float:
        return 0.0 if self.withheld else sum(self.parts.values())

    @property
    def probability(self) -> float:
        return float(expit(self.log_odds))

    def of_passage(self, passage: Usage) -> float:
        """The log odds that a passage of the questioned text is the candidate's; at most even if withheld."""
        reference = self.verifier.reference
        pair = Pair.of(reference, reference.style(passage), self.pair.second)
        log_odds = float(self.verifier.calibration.weigh(pair.evidence).sum())
        return min(log_odds, 0) if self.withheld else log_odds


@dataclass(frozen=True, eq=False)
class Verifier:
    reference: Reference
    calibration: Calibration

    def weigh(self, questioned: Style, works: list[Style], group: int = 1) -> Weighing:
        """Whether a text is by the author of the works. It can be shown not to be without rivals, but not to be."""
        pair = Pair(self.reference, questioned, Candidate.author(self.reference, questioned, works, group))
        parts = self._parts(pair)
        if sum(parts.values()) <= 0:
            return Weighing(self, pair, parts)
        if self.is_collective(pair.first) or self.is_collective(pair.second):
            return Weighing(self, pair, parts, Withheld.COLLECTIVE)
        if len(self.rivals(pair.first, pair.second)) < MIN_RIVALS:
            return Weighing(self, pair, parts, Withheld.UNRIVALLED)
        if pair.candidate.has_spread and -pair.measures[SPREAD].value >= OUTSIDE:
            return Weighing(self, pair, parts, Withheld.OUTSIDE_SPREAD)
        return Weighing(self, pair, parts)

    def _parts(self, pair: Pair) -> dict[str, float]:
        """An allowance can excuse a want of likeness, but cannot show one author in its place. His spread can."""
        parts = self.calibration.weigh(pair.evidence)
        excess = parts.sum() - logit(UNLIKE_HABITS)
        if excess > 0 and not pair.candidate.has_spread and parts[np.isin(EVIDENCE, LIKENESSES)].sum() < 0:
            in_favour = parts.clip(0)
            parts -= excess * in_favour / in_favour.sum()
        return {
            name: part for name, part in zip(EVIDENCE, parts.tolist(), strict=True) if name in pair.measures
        }

    def is_collective(self, style: Style) -> bool:
        return self.reference.reads_as_collective(style.coefficients)

    def rivals(self, *styles: Style) -> set[str]:
        """The known authors who wrote the kind of text that one of these is, and are suspected of none."""
        reference = self.reference
        kinds = np.array([reference.kind(each.usage) for each in styles])
        is_near = (reference.kinds @ kinds.T).max(axis=1) >= ONE_KIND
        authors = set(reference.authors[is_near & ~reference.is_collective].tolist())
        return authors.difference(*(each.suspects for each in styles))

    def needs_rivals(self, style: Style) -> bool:
        """Whether it might have too few, once the suspect of another text is taken from them."""
        return len(self.rivals(style)) <= MIN_RIVALS

    def knows_the_kind(self, text: Usage) -> bool:
        """Whether enough known works, of one hand or of many, can explain what all texts of its kind share."""
        is_near = self.reference.kinds @ self.reference.kind(text) >= ONE_KIND
        return len(set(self.reference.authors[is_near])) >= MIN_RIVALS
