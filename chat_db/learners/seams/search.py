"""Finds the seams of a text, and groups its stretches into hands."""

from bisect import bisect
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise

import numpy as np
from scipy.special import expit

from chat_db.learners.seams.contrast import LONGEST, SHORTEST, Window, peaks
from chat_db.learners.seams.model import Measures, SeamModel
from chat_db.learners.seams.placing import PIECES, Place, in_samples, place
from chat_db.learners.verifier.comparison import KINDRED, Candidate, Pair, Style
from chat_db.learners.verifier.counts import SAMPLE_SIZE, Text, joined
from chat_db.learners.verifier.weighing import Verifier

FOUND = 0.5
WORTH_TRYING = 0.02


@dataclass(frozen=True)
class Seam:
    window: Window
    place: Place
    probability: float


class Search:
    """A *cut* is the number of the sample that follows it.

    Attributes:
        seams: In reading order.
        rejected: The other places that were worth trying.
    """

    def __init__(self, pieces: Text, verifier: Verifier, model: SeamModel) -> None:
        self._verifier, self._comparison, self._model = verifier, verifier.comparison, model
        self.text = in_samples(pieces)
        self._length = len(self.text.lengths)
        self._style = cache(lambda start, end: self._comparison.style(self.text[start:end]))
        self._probability = cache(self._weighed)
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
        ]

    def _log_odds(self, first: Style, second: Style, prior: float = 0) -> float:
        """Two stretches in two genres may differ widely and still be one author's. The verifier knows how likely."""
        log_odds = self._model.log_odds(Measures.of(self._comparison, first, second)) + prior
        if (
            expit(log_odds) < WORTH_TRYING
            or Pair(self._comparison, first, Candidate(second, [])).genre >= KINDRED
        ):
            return log_odds
        return -float(np.logaddexp(-log_odds, self._verifier.alone(first, second)))

    def _weighed(self, window: Window) -> float:
        """The prior odds are even that a text has a seam at all, and are shared among its places.

        There are many places for a short stretch, which is also often a preface or a digression.
        """
        start, cut, end = window
        spare = min(cut - start, end - cut) - SHORTEST + 1
        if spare < 1:
            return 0
        sides = self._style(start, cut), self._style(cut, end)
        return float(expit(self._log_odds(*sides, prior=np.log(spare / self._length))))

    def _window(self, cut: int, cuts: list[int]) -> Window:
        """Between its neighbours among the cuts."""
        bounds = [0, *(each for each in cuts if each != cut), self._length]
        at = bisect(bounds, cut)
        return Window(max(bounds[at - 1], cut - LONGEST), cut, min(bounds[at], cut + LONGEST))

    def _windows(self, cuts: list[int]) -> list[Window]:
        return [self._window(cut, cuts) for cut in cuts]

    def _others(self, proposed: list[int], cuts: list[int]) -> list[Window]:
        return [self._window(cut, cuts) for cut in proposed if cut not in cuts]

    def _proposed(self) -> list[int]:
        """The peaks of contrast that are worth trying, each moved to where its two styles part best."""
        cuts: list[int] = []
        for window in sorted(
            peaks(self.text, self._comparison.background), key=self._probability, reverse=True
        ):
            if self._probability(window) < WORTH_TRYING:
                break
            if all(abs(window.cut - other) > 1 for other in cuts):
                cut = self._place(window).cut
                cuts += [cut] * all(abs(cut - other) >= SHORTEST for other in cuts)
        return sorted(cuts)

    def _pruned(self, cuts: list[int]) -> list[int]:
        """Drops the weakest seam, which joins its two stretches, until all that are left hold."""
        while cuts and self._probability(weakest := min(self._windows(cuts), key=self._probability)) < FOUND:
            cuts = [cut for cut in cuts if cut != weakest.cut]
        return cuts

    def hands(self) -> list[int]:
        """A number for each stretch. The most alike are joined first, and never two that a seam parts."""
        bounds = [0, *(seam.place.cut for seam in self.seams), self._length]
        stretches = [self.text[start:end] for start, end in pairwise(bounds)]

        @cache
        def style(hand: tuple[int, ...]) -> Style:
            return self._comparison.style(joined([stretches[at] for at in hand], LONGEST * SAMPLE_SIZE))

        @cache
        def log_odds(pair: tuple[tuple[int, ...], ...]) -> float:
            are_neighbours = any(abs(one - other) == 1 for one in pair[0] for other in pair[1])
            return np.inf if are_neighbours else self._log_odds(style(pair[0]), style(pair[1]))

        hands: list[tuple[int, ...]] = [(at,) for at in range(len(stretches))]
        while len(hands) > 1 and log_odds(nearest := min(combinations(hands, 2), key=log_odds)) < 0:
            hands = sorted([*set(hands) - set(nearest), tuple(sorted(nearest[0] + nearest[1]))])
        numbers = {at: number for number, hand in enumerate(hands) for at in hand}
        return [numbers[at] for at in range(len(stretches))]
