"""Gathers the evidence on whether a text is by the author of one or several others."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from chat_db.learners.verifier import gaps, spread
from chat_db.learners.verifier.background import Background
from chat_db.learners.verifier.counts import FUNCTION_WORDS, PAIRS, WORDS, Text, Usage, joined
from chat_db.learners.verifier.residuals import Regression, beyond, cosine, stretched

# Each speaks for one author when it is higher. The allowances are no style: the same likeness says less
# between works of one genre or on one subject.
LIKENESSES = {"function_words": FUNCTION_WORDS, "words": WORDS, "word_pairs": PAIRS}
PHRASE_GAP, GENRE, SUBJECT = "phrase_gap", "genre_apart", "subject_apart"
SPREADS = ["spread_of_words", "spread_of_likeness"]
EVIDENCE = [*LIKENESSES, PHRASE_GAP, *SPREADS, GENRE, SUBJECT]

WIDEST_GAP = 0.25  # that 1 in 100 pairs by one author has; beyond it the scale is no longer flattened
NEAREST_SUBJECT = 0.4  # that 1 in 100 training pairs has; nothing is known of nearer ones
# Scales along which the log odds are nearly straight. It says no more to differ less than chance makes texts
# differ, to lie nearer than an author's own works do, or to be further apart than unrelated.
_SCALES: dict[str, Callable[[float], Any]] = {
    **dict.fromkeys(LIKENESSES, stretched),
    PHRASE_GAP: lambda value: -np.log(0.05 - min(value, 0)) + 5 * min(value + WIDEST_GAP, 0),
    **dict.fromkeys(SPREADS, lambda value: np.arcsinh(min(value, 0) / 3)),
    GENRE: lambda value: min(value, 1),
    SUBJECT: lambda value: min(max(value, NEAREST_SUBJECT), 1),
}

MIN_SAMPLES = 10  # with fewer, a gap follows the length more than the style
MIN_WORKS = 3  # of an author in the questioned text's genre, to show his spread
KINDRED = 0.6  # the cosine of what known styles explain of two texts
POOLED_WORDS = 80_000


@dataclass(frozen=True, eq=False)
class Style:
    """A text against the background."""

    text: Text
    usage: Usage
    scores: np.ndarray
    subject: np.ndarray
    coefficients: np.ndarray
    remainder: np.ndarray
    suspects: frozenset[str]


@dataclass(frozen=True, eq=False)
class Candidate:
    """A work, or an author's works as one text."""

    style: Style
    works: list[Style]  # those of the questioned text's genre, if they are enough to show his spread


@dataclass(frozen=True)
class Evidence:
    values: np.ndarray  # in the order of EVIDENCE; NaN where it cannot be had
    lengths: tuple[int, int]
    has_spread: bool


class Comparison:
    def __init__(self, background: Background) -> None:
        self.background = background
        self._regression = Regression(background)
        self._pools: dict[tuple[Style, ...], Style] = {}

    def style(self, text: Text) -> Style:
        usage, subject = self.background.usage(text), self.background.subject(text)
        scores = self.background.scores(usage.levels, text.samples)
        suspects = self._regression.suspects(scores, text.samples)
        return Style(text, usage, scores, subject, *self._regression.fit(scores), suspects)

    def remainders(self, first: Style, second: Style, *others: Style) -> np.ndarray:
        """What is left of each by the known authors who cannot have written the first two."""
        styles = [first, second, *others]
        return self._regression.without(
            first.suspects | second.suspects,
            np.array([each.coefficients for each in styles]),
            np.array([each.remainder for each in styles]),
        )

    def candidate(self, questioned: Style, works: list[Style]) -> Candidate:
        """An author is stood for by his works of the questioned text's genre, if there are enough."""
        ample = [each for each in works if len(each.text.lengths) >= MIN_SAMPLES] * (len(works) >= MIN_WORKS)
        kin = [each for each in ample if Pair(self, questioned, Candidate(each, [])).genre >= KINDRED]
        kin *= len(kin) >= MIN_WORKS
        pool = tuple(kin or works)
        if pool not in self._pools:
            texts = [each.text for each in pool]
            self._pools[pool] = self.style(joined(texts, POOLED_WORDS)) if len(pool) > 1 else pool[0]
        return Candidate(self._pools[pool], kin)


class Pair:
    """A questioned text and a candidate, with any impostors and their weights."""

    def __init__(
        self,
        comparison: Comparison,
        first: Style,
        candidate: Candidate,
        impostors: dict[Style, float] | None = None,
    ) -> None:
        self.background, self.first, self.second = comparison.background, first, candidate.style
        self.works, self.impostors, self._comparison = candidate.works, impostors or {}, comparison
        remainders = comparison.remainders(first, self.second, *self.impostors)
        self.remainders = beyond(remainders[:2], remainders[2:], np.array(list(self.impostors.values())))
        self.explained = np.array([first.scores, self.second.scores]) - self.remainders

    @property
    def genre(self) -> float:
        return cosine(*self.explained)

    @cached_property
    def phrase_gaps(self) -> tuple[np.ndarray, np.ndarray] | None:
        texts = self.first.text, self.second.text
        is_measurable = all(
            len(text.lengths) >= MIN_SAMPLES and len(text.commonest_phrases) for text in texts
        )
        return gaps.phrase_gaps(*texts) if is_measurable else None

    @cached_property
    def spreads(self) -> tuple[dict[str, float], np.ndarray]:
        """How far the text lies outside the author's works, and its squared differences in the first features."""
        if not self.works:
            return {}, np.empty(0)
        styles, words = [self.first, *self.works], slice(spread.WORDS)
        samples = np.array([each.text.samples for each in styles])
        levels = np.array([each.usage.levels[words] for each in styles])
        variances = np.array([each.usage.variances[words] for each in styles])
        in_words, squares = spread.in_words(
            levels, variances, samples, self.background.between_samples[words]
        )
        remainders = np.delete(self._comparison.remainders(self.first, self.second, *self.works), 1, axis=0)
        return dict(zip(SPREADS, (in_words, spread.in_likeness(remainders, samples)), strict=True)), squares

    @cached_property
    def likenesses(self) -> dict[str, float]:
        """And the allowances: the measures that any two texts have."""
        places = self.background.places
        likenesses = {
            name: cosine(*self.remainders[:, places[family]]) for name, family in LIKENESSES.items()
        }
        return likenesses | {
            GENRE: 1 - self.genre,
            SUBJECT: 1 - cosine(self.first.subject, self.second.subject),
        }

    @cached_property
    def measures(self) -> dict[str, float]:
        """Those of EVIDENCE that can be had, each in its own unit."""
        measures = self.likenesses | {name: -deviations for name, deviations in self.spreads[0].items()}
        if self.phrase_gaps:
            measures[PHRASE_GAP] = -float(self.phrase_gaps[1].mean())
        return {name: measures[name] for name in EVIDENCE if name in measures}

    @property
    def evidence(self) -> Evidence:
        values = [
            _SCALES[name](self.measures[name]) if name in self.measures else np.nan for name in EVIDENCE
        ]
        return Evidence(np.array(values), (self.first.text.length, self.second.text.length), bool(self.works))
