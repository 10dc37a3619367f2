"""Finds the seams of a text, and groups its stretches into hands."""

from bisect import bisect
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, pairwise

import numpy as np
from scipy.special import expit

from chat_db.studies.authorship.seams.contrast import LONGEST, SHORTEST, Window, peaks
from chat_db.studies.authorship.seams.model import Measures, SeamModel
from chat_db.studies.authorship.seams.placing import PIECES, Place, in_samples, place
from chat_db.studies.authorship.style.counts import Selection, Text, joined
from chat_db.studies.authorship.style.verifier import Verifier

FOUND = 0.5
WORTH_TRYING = 0.02
OWN_TURN = 0.05  # the prior odds that a sharp change is the author's own, and no new hand
_WINDOWS_AT_ONCE = 100


@dataclass(frozen=True)
class Seam:
    window: Window
    place: Place
    probability: float


class Search:
    """A *cut* is the number of the sample that follows it.

    Attributes:
        text: The samples, by the features of the reference. `select` gives those from the features of the pieces.
        seams: In reading order.
        rejected: The other places that were worth trying.
    """

    def __init__(self, pieces: Text, select: Selection, verifier: Verifier, model: SeamModel) -> None:
        self.text, self.reference, self.model = select(in_samples(pieces)), verifier.reference, model
        self._verifier, self._is_known_kind = verifier, verifier.knows_the_kind(self.text.usage)
        self._probabilities: dict[Window, float] = {}
        self._place = cache(lambda window: place(pieces, window))
        proposed = self._proposed()
        cuts = self._pruned(proposed)
        for _ in proposed:  # one that fell between close neighbours may hold without them
            best = max(self._others(proposed, cuts), key=self._probability, default=None)
            if not best or self._probability(best) < FOUND:
                break
            cuts = self._pruned(sorted([*cuts, best.cut]))
            proposed = [cut for cut in proposed if cut != best.cut]
        self.seams = [Seam(each, self._place(each), self._probability(each)) for each in self._windows(cuts)]
        self.rejected = [
            Seam(each, Place(*[each.cut * PIECES] * 3), self._probability(each))
            for each in self._others(proposed, cuts)
            if self._probability(each) >= WORTH_TRYING
            and all(abs(each.cut - seam.place.cut) >= SHORTEST for seam in self.seams)
        ]

    def _log_odds(self, stretches: list[tuple[Text, Text]], priors: np.ndarray | float = 0) -> np.ndarray:
        """An author may turn to another genre, and then differs widely from himself. The verifier sees that."""
        log_odds = self.model.log_odds(Measures.of(self.reference, stretches), self._is_known_kind) + priors
        for at in np.flatnonzero(expit(log_odds) >= WORTH_TRYING):
            first, second = self.reference.styles([each.usage for each in stretches[at]])
            weighing = self._verifier.weigh(first, [second])
            if not weighing.withheld:
                one_author = self._verifier.calibration.weigh(weighing.pair.evidence).sum()
                log_odds[at] = -np.logaddexp(-log_odds[at], one_author + np.log(OWN_TURN))
        return log_odds

    def _weigh(self, windows: list[Window]) -> None:
        """The prior odds are even that a text has a seam at all, and are shared among its places.

        There are many places for a short stretch, which is also often a preface or a digression.
        """
        spare = np.array([min(cut - start, end - cut) - SHORTEST + 1 for start, cut, end in windows])
        stretches = [(self.text[start:cut], self.text[cut:end]) for start, cut, end in windows]
        log_odds = self._log_odds(stretches, np.log(spare / len(self.text)))
        self._probabilities.update(zip(windows, expit(log_odds).tolist(), strict=True))

    def _probability(self, window: Window) -> float:
        if min(window.cut - window.start, window.end - window.cut) < SHORTEST:
            return 0
        if window not in self._probabilities:
            self._weigh([window])
        return self._probabilities[window]

    def _window(self, cut: int, cuts: list[int]) -> Window:
        """Between its neighbours among the cuts."""
        bounds = [0, *(each for each in cuts if each != cut), len(self.text)]
        at = bisect(bounds, cut)
        return Window(max(bounds[at - 1], cut - LONGEST), cut, min(bounds[at], cut + LONGEST))

    def _windows(self, cuts: list[int]) -> list[Window]:
        return [self._window(cut, cuts) for cut in cuts]

    def _others(self, proposed: list[int], cuts: list[int]) -> list[Window]:
        return [self._window(cut, cuts) for cut in proposed if cut not in cuts]

    def _proposed(self) -> list[int]:
        """The peaks of contrast that are worth trying, each moved to where its two styles part best."""
        windows = peaks(self.text)
        for first in range(0, len(windows), _WINDOWS_AT_ONCE):
            self._weigh(windows[first : first + _WINDOWS_AT_ONCE])
        cuts: list[int] = []
        for window in sorted(windows, key=self._probability, reverse=True):
            if self._probability(window) < WORTH_TRYING:
                break
            if any(abs(window.cut - other) <= 1 for other in cuts):
                continue
            cut = self._place(window).cut
            if all(abs(cut - other) >= SHORTEST for other in cuts):
                cuts.append(cut)
        return sorted(cuts)

    def _pruned(self, cuts: list[int]) -> list[int]:
        """Drops the weakest seam, which joins its two stretches, until all that are left hold."""
        while cuts and self._probability(weakest := min(self._windows(cuts), key=self._probability)) < FOUND:
            cuts = [cut for cut in cuts if cut != weakest.cut]
        return cuts

    @cached_property
    def hands(self) -> list[int]:
        """A number for each stretch. The most alike are joined first, and never two that a seam parts."""
        bounds = [0, *(seam.place.cut for seam in self.seams), len(self.text)]
        stretches = [self.text[start:end] for start, end in pairwise(bounds)]

        def text_of(hand: tuple[int, ...]) -> Text:
            whole = joined([stretches[at] for at in hand])
            return whole[np.linspace(0, len(whole) - 1, min(len(whole), LONGEST)).round().astype(int)]

        @cache
        def log_odds(pair: tuple[tuple[int, ...], ...]) -> float:
            if any(abs(one - other) == 1 for one in pair[0] for other in pair[1]):
                return np.inf
            return float(self._log_odds([(text_of(pair[0]), text_of(pair[1]))])[0])

        hands: list[tuple[int, ...]] = [(at,) for at in range(len(stretches))]
        while len(hands) > 1 and log_odds(nearest := min(combinations(hands, 2), key=log_odds)) < 0:
            hands = sorted([*set(hands) - set(nearest), tuple(sorted(nearest[0] + nearest[1]))])
        numbers = {at: number for number, hand in enumerate(hands) for at in hand}
        return [numbers[at] for at in range(len(stretches))]
