"""The one weighing of authorship evidence: a pair against the background, and against the user's own works."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import expit

from chat_db.learners.verifier.background import Background
from chat_db.learners.verifier.calibration import Calibration
from chat_db.learners.verifier.comparison import Candidate, Comparison, Pair, Style
from chat_db.learners.verifier.counts import Text
from chat_db.learners.verifier.residuals import units

# A work counts as an impostor from the first cosine on, and fully from the second.
ONE_GENRE = (0.65, 0.8)  # of what the background explains
ONE_SCHOOL = (0.04, 0.12)  # of the remainders, which chance brings up to the first
ONE_STYLE = (0.3, 0.5)  # of the remainders of impostors that count as one
HIS = 1.0  # log odds of one author with either text, at which a work counts half


@dataclass(frozen=True)
class Weighed:
    pair: Pair
    parts: np.ndarray  # what each piece of evidence adds to the log odds

    @property
    def probability(self) -> float:
        return float(expit(self.parts.sum()))


class Verifier:
    def __init__(self, background: Background, calibration: Calibration) -> None:
        self.comparison, self.calibration = Comparison(background), calibration
        self._style = cache(self.comparison.style)
        self._alone = cache(self.alone)

    def weigh(self, questioned: Text, works: list[Text], others: list[Text]) -> Weighed:
        """Whether a text is by the author of the works. Any of the others may serve as an impostor."""
        first = self._style(questioned)
        candidate = self.comparison.candidate(first, list(map(self._style, works)))
        impostors = self._impostors(first, candidate.style, list(map(self._style, others)))
        pair = Pair(self.comparison, first, candidate, impostors)
        return Weighed(pair, self.calibration.weigh(pair.evidence))

    def alone(self, first: Style, second: Style) -> float:
        """The log odds of one author, against the background only."""
        return float(
            self.calibration.weigh(Pair(self.comparison, first, Candidate(second, [])).evidence).sum()
        )

    def _impostors(self, first: Style, second: Style, others: list[Style]) -> dict[Style, float]:
        """The works of both texts' genre and school, as far as they are not by the author of either."""
        remainders = self.comparison.remainders(first, second, *others)
        explained = units(np.array([each.scores for each in (first, second, *others)]) - remainders)
        remainders = units(remainders)
        weights = np.interp((explained[2:] @ explained[:2].T).min(axis=1), ONE_GENRE, [0, 1])
        weights *= np.interp((remainders[2:] @ remainders[:2].T).min(axis=1), ONE_SCHOOL, [0, 1])
        related = np.flatnonzero(weights)
        for each in related:
            weights[each] *= expit(HIS - max(self._alone(others[each], text) for text in (first, second)))
        alike = np.interp(remainders[2:][related] @ remainders[2:][related].T, ONE_STYLE, [0, 1])
        return {
            others[each]: weights[each] / count
            for each, count in zip(related, alike.sum(axis=1), strict=True)
        }
