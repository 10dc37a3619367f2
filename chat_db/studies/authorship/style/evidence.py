"""Gathers the evidence on whether a text is by the author of one or several others."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from chat_db.studies.authorship.style import spread
from chat_db.studies.authorship.style.counts import Usage
from chat_db.studies.authorship.style.reference import Reference, Style, arcsinh_scale, cosine

# Each speaks for one author when it is higher. The allowances are no style: the same likeness says less
# between works of one genre, or on one subject.
WORDS, WORD_PAIRS, PHRASE_GAP = "words", "word_pairs", "phrase_gap"
PERIOD_GAP, COMMUNITY_GAP = "period_gap", "community_gap"
SPREAD = "spread_of_likeness"
GENRE_APART, SUBJECT_APART = "genre_apart", "subject_apart"
LIKENESSES = [WORDS, WORD_PAIRS]
EVIDENCE = [*LIKENESSES, PHRASE_GAP, PERIOD_GAP, COMMUNITY_GAP, SPREAD, GENRE_APART, SUBJECT_APART]

PHRASES = 300  # the two texts' commonest
MIN_SAMPLES = 10  # with fewer, a text's variances are too unsure for a gap or a spread
MIN_SPREAD_WORKS = 3  # of an author in the questioned text's genre
ONE_SUBJECT = 0.6  # the cosine of two texts' topics; the trials have next to none beyond it
IMPOSTORS = 8  # of a warehouse's rivals, who show how alike two strangers are
ONE_GENRE = 0.6  # the cosine of what the reference explains of two texts


@dataclass(frozen=True, eq=False)
class Candidate:
    """A work, or an author's works as one text."""

    style: Style
    works: list[Style]  # those that stand for him
    has_spread: bool = False  # they are of the questioned text's genre, and enough to show how he varies

    @classmethod
    def work(cls, style: Style) -> "Candidate":
        return cls(style, [style])

    @classmethod
    def author(
        cls, reference: Reference, questioned: Style, works: list[Style], group: int = 1
    ) -> "Candidate":
        """He is stood for by his works of the questioned text's genre if there are enough, and otherwise by all.

        Fewer works than the questioned text's `group` has are not enough: they may as well be the spurious ones.
        """
        if len(works) == 1:
            return cls.work(works[0])
        of_genre = [
            each
            for each in works
            if each.usage.samples >= MIN_SAMPLES and Pair.of(reference, questioned, each).genre >= ONE_GENRE
        ]
        has_spread = len(of_genre) >= max(MIN_SPREAD_WORKS, group)
        chosen = of_genre if has_spread else works
        pooled = reference.style(Usage.pooled([each.usage for each in chosen]))
        suspects = frozenset.intersection(*(each.suspects for each in chosen)) | pooled.suspects
        return cls(replace(pooled, suspects=suspects), chosen, has_spread)


class Measure(NamedTuple):
    value: float  # in its own unit
    scaled: float  # on a scale along which the log odds are nearly straight


@dataclass(frozen=True)
class Evidence:
    """What the calibration is given."""

    values: np.ndarray  # in the order of EVIDENCE; NaN where it cannot be had
    samples: tuple[float, float]
    has_spread: bool


class Pair:
    """A questioned text and a candidate.

    Attributes:
        suspects: The known authors who may have written either.
        residuals: What the other known authors leave of the two.
    """

    def __init__(self, reference: Reference, questioned: Style, candidate: Candidate) -> None:
        self.reference, self.candidate = reference, candidate
        self.first, self.second = questioned, candidate.style
        self.suspects = self.first.suspects | self.second.suspects
        _, self.residuals = reference.without(self.suspects, [self.first, self.second])

    @classmethod
    def of(cls, reference: Reference, first: Style, second: Style) -> "Pair":
        return cls(reference, first, Candidate.work(second))

    @cached_property
    def genre(self) -> float:
        """How alike they are in what the reference explains."""
        return cosine(self.first.scores - self.residuals[0], self.second.scores - self.residuals[1])

    def _cosines(self, residuals: np.ndarray) -> np.ndarray:
        return np.array(
            [cosine(*residuals[:, each]) for each in (self.reference.words, self.reference.pairs)]
        )

    def _of_strangers(self) -> np.ndarray:
        """The shorter text's likeness to the rivals from a warehouse: so few leave much of their kind unexplained."""
        shorter = min(self.first, self.second, key=lambda each: each.usage.length)
        near = self.reference.added_near(shorter.usage)
        cosines = [
            self._cosines(self.reference.without(shorter.suspects | {author}, [shorter, near[author]])[1])
            for author in [name for name in near if name not in self.suspects][:IMPOSTORS]
        ]
        return np.mean(cosines, axis=0).clip(0, 0.99) if cosines else np.zeros(2)

    @cached_property
    def likenesses(self) -> dict[str, Measure]:
        """And the allowance for genre, of which the first step apart counts the most."""
        usual = self._of_strangers()
        words, pairs = ((self._cosines(self.residuals) - usual) / (1 - usual)).tolist()
        return {
            WORDS: Measure(words, float(arcsinh_scale(words))),
            WORD_PAIRS: Measure(pairs, float(arcsinh_scale(pairs))),
            GENRE_APART: Measure(1 - self.genre, -(max(self.genre, 0) ** 2)),
        }

    @cached_property
    def phrase_gaps(self) -> tuple[np.ndarray, np.ndarray]:
        """The commonest word pairs, and in each the squared difference beyond chance, over the variance within."""
        first, second, pairs = self.first.usage, self.second.usage, self.reference.pairs
        together = first.levels[pairs] + second.levels[pairs]
        used = np.flatnonzero(together)
        if min(first.samples, second.samples) < MIN_SAMPLES:
            used = used[:0]
        chosen = pairs.start + used[np.argsort(-together[used], kind="stable")[:PHRASES]]
        one, other = first.variances[chosen], second.variances[chosen]
        squares = (first.levels[chosen] - second.levels[chosen]) ** 2
        beyond_chance = squares - one / first.samples - other / second.samples
        return chosen, beyond_chance / ((one + other) / 2 + 1e-6)

    @cached_property
    def _one_by_one(self) -> tuple[np.ndarray, np.ndarray]:
        """The coefficients and residuals of the questioned text, and of each of the candidate's works."""
        return self.reference.without(self.suspects, [self.first, *self.candidate.works])

    def _gaps(self) -> dict[str, Measure]:
        """It says no more to differ less than chance makes texts differ.

        An author's period and community are the mean of those of his works: as one text they would seem more extreme.
        """
        coefficients, _ = self._one_by_one
        his = np.average(
            coefficients[1:], axis=0, weights=[each.usage.samples for each in self.candidate.works]
        )
        log_ages, communities = self.reference.origins(np.array([coefficients[0], his]))
        gaps = {
            PERIOD_GAP: Measure(-np.ptp(np.exp(log_ages)), -(np.ptp(log_ages) ** 2)),
            COMMUNITY_GAP: Measure(-np.ptp(communities), -(np.ptp(communities) ** 2)),
        }
        if len(self.phrase_gaps[1]):
            gap = float(
                np.minimum(self.phrase_gaps[1], 1).mean()
            )  # so that a few planted phrases cannot decide
            gaps[PHRASE_GAP] = Measure(-gap, -np.log(0.05 + max(gap, 0)))
        return gaps

    def _spread(self) -> Measure:
        """It says no more to lie nearer than an author's own works do."""
        samples = np.array([each.usage.samples for each in [self.first, *self.candidate.works]])
        deviations = spread.deviations(self._one_by_one[1], samples)
        return Measure(-deviations, -np.arcsinh(max(deviations, 0) / 3))

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """Those of EVIDENCE that can be had."""
        measures = self.likenesses | self._gaps()
        if self.candidate.has_spread:
            measures[SPREAD] = self._spread()
        if all(each.usage.levels[self.reference.topics].any() for each in (self.first, self.second)):
            subject = cosine(self.first.subject, self.second.subject)
            measures[SUBJECT_APART] = Measure(1 - subject, -(np.clip(subject, 0, ONE_SUBJECT) ** 1.5))
        return {name: measures[name] for name in EVIDENCE if name in measures}

    @property
    def evidence(self) -> Evidence:
        values = [self.measures[name].scaled if name in self.measures else np.nan for name in EVIDENCE]
        samples = self.first.usage.samples, self.second.usage.samples
        return Evidence(np.array(values), samples, self.candidate.has_spread)
