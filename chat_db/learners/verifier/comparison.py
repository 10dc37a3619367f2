"""Gathers the evidence on pairs of texts, with the other texts as impostors."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from chat_db.learners.unmasking import Curve, Side, unmask
from chat_db.learners.verifier import likeness
from chat_db.learners.verifier.counts import SAMPLE_SIZE, Counts, Text
from chat_db.learners.verifier.likeness import Cohort

# Higher is more alike in each. The absolute kinds need MIN_SAMPLES, the relative kinds impostors.
ABSOLUTE = ["unmasking_level", "unmasking_fall", "word_gap", "phrase_gap"]
RELATIVE = ["burrows_delta", "cosine_delta", "word_pairs", "word_triples", "grammar", "impostors"]
SUBJECT = "subject_apart"  # no style: the same likeness says more between works on different subjects
EVIDENCE = [*ABSOLUTE, *RELATIVE, SUBJECT]

WORDS, PAIRS, TOPICS = "non-content-words", "non-content-pairs", "content-words"
TOP = {
    WORDS: 400,
    "function-words": 500,
    PAIRS: 500,
    "non-content-triples": 2000,
    "masked-pairs": 1500,
    TOPICS: 4000,
}
COSINES = {
    "cosine_delta": "function-words",
    "word_pairs": PAIRS,
    "word_triples": "non-content-triples",
    "grammar": "masked-pairs",
}
GAPS = {"word_gap": (WORDS, 300), "phrase_gap": (PAIRS, 100)}  # on so many of the pair's commonest

MIN_OWN_WORDS = 600
MIN_IMPOSTORS = 3
LENGTH_BANDS = [1500, 3000, 6000, 12_000, 24_000]
ONE_STYLE, TWO_STYLES = 0.02, 0.06  # phrase gaps
STEADY_SAMPLES = 20  # with fewer, a small gap is only partly believed
MIN_SAMPLES = 10  # with fewer there is no curve, and the gaps follow the length more than the style
MAX_SAMPLES = 60  # for unmasking
SHOWN = 8


@dataclass(frozen=True)
class Marker:
    """A feature behind a piece of evidence."""

    evidence: str
    family: str
    column: int
    role: str  # it unites the two, or parts them
    rates: tuple[float, ...]  # per thousand words in the first, the second and the impostors


@dataclass(frozen=True)
class Evidence:
    values: np.ndarray  # in the order of EVIDENCE; NaN where it cannot be had
    lengths: tuple[int, int]
    impostors: float  # counting texts in one style once; 0 if too few to use
    curve: Curve | None


class Comparison:
    """Texts without what they share word for word. `copies` says which are largely one text, as each is with itself."""

    def __init__(self, texts: list[Text], copies: np.ndarray, seed: int = 0) -> None:
        self.lengths = np.array([text.length for text in texts])
        self.copies, self._seed = copies, seed
        self._usable = np.flatnonzero(self.lengths >= MIN_OWN_WORDS)
        self._texts = [texts[each] for each in self._usable]
        self._copies = copies[np.ix_(self._usable, self._usable)]
        self._bands: dict[int, _Band] = {}

    def can_judge(self, first: int, second: int) -> bool:
        return not self.copies[first, second] and self.lengths[[first, second]].min() >= MIN_OWN_WORDS

    def evidence(self, first: int, second: int) -> Evidence:
        band, pair = self._placed(first, second)
        impostors, curve = band.impostors(*pair), band.curve(*pair)
        values = dict.fromkeys(EVIDENCE, np.nan)
        if curve:
            for name, (family, count) in GAPS.items():
                values[name] = -likeness.mean_gap(band.counts[family], *pair, count)
            late = curve.accuracy[len(curve.accuracy) // 2 :].mean()
            values |= {"unmasking_level": 1 - late, "unmasking_fall": curve.accuracy[0] - late}
        if impostors:
            values |= {name: matrix[pair] for name, matrix in band.relative.items()}
        lengths = int(self.lengths[first]), int(self.lengths[second])
        return Evidence(np.array([values[name] for name in EVIDENCE]), lengths, impostors, curve)

    def markers(self, first: int, second: int, curve: Curve | None) -> list[Marker]:
        """The features that weigh most in each piece of evidence."""
        band, pair = self._placed(first, second)
        return band.markers(*pair, curve)

    def _placed(self, first: int, second: int) -> tuple["_Band", tuple[int, int]]:
        """The impostors are cut to about the pair's length: two short texts among long ones would look alike."""
        longer = self.lengths[[first, second]].max()
        length = next((band for band in LENGTH_BANDS if longer <= band), int(self.lengths.max()))
        if length not in self._bands:
            fullness = np.minimum(
                self.lengths[self._usable] / (length / 4), 1
            )  # a far shorter text says less
            cohort = Cohort(self._independence * fullness, self._copies)
            self._bands[length] = _Band([text.excerpt(length) for text in self._texts], cohort, self._seed)
        places = np.searchsorted(self._usable, [first, second])
        return self._bands[length], (int(places[0]), int(places[1]))

    @cached_property
    def _independence(self) -> np.ndarray:
        """Weights under which ten volumes of one author count as one impostor. No label is read."""
        family, count = GAPS["phrase_gap"]
        counts, near = Counts(self._texts, family, 0), self._copies.astype(float)
        for first, second in combinations(range(len(near)), 2):
            gap = np.nan_to_num(likeness.mean_gap(counts, first, second, count), nan=1.0)
            measurable = min(1, counts.sizes[[first, second]].min() / STEADY_SAMPLES)
            close = measurable * np.interp(gap, [ONE_STYLE, TWO_STYLES], [1, 0])
            near[first, second] = near[second, first] = max(near[first, second], close)
        return 1 / near.sum(axis=1)


class _Band:
    """The texts, none longer than a pair's longer one by much, and their counts."""

    def __init__(self, texts: list[Text], cohort: Cohort, seed: int) -> None:
        self.cohort, self.seed = cohort, seed
        self.counts = {family: Counts(texts, family, top) for family, top in TOP.items()}
        self.profiles = {
            name: cohort.profiles(self.counts[family].levels[:, : TOP[family]])
            for name, family in COSINES.items()
        }
        self.z_scores = cohort.standardised(self.counts[WORDS].rates[:, : TOP[WORDS]])
        roots = np.sqrt(self.counts[TOPICS].rates)
        self.subjects = roots - np.average(roots, axis=0, weights=cohort.weights)

    def _rest(self, first: int, second: int) -> np.ndarray:
        return ~(self.cohort.copies[first] | self.cohort.copies[second])

    def impostors(self, first: int, second: int) -> float:
        rest = self._rest(first, second)
        distinct = (1 / self.cohort.copies.sum(axis=1))[rest].sum()
        return float(self.cohort.weights[rest].sum()) if round(distinct, 2) >= MIN_IMPOSTORS else 0.0

    def curve(self, first: int, second: int) -> Curve | None:
        if self.counts[WORDS].sizes[[first, second]].min() < MIN_SAMPLES:
            return None
        sides = (Side(self.counts[WORDS].samples[each]) for each in sorted([first, second]))
        return unmask(*sides, samples=MAX_SAMPLES, repeats=2, seed=self.seed)

    @cached_property
    def relative(self) -> dict[str, np.ndarray]:
        matrices = {name: likeness.cosines(profiles) for name, profiles in self.profiles.items()}
        matrices["burrows_delta"] = -likeness.burrows(self.z_scores)
        mixed = np.hstack([profiles for name, profiles in self.profiles.items() if name != "grammar"])
        wins = likeness.impostor_wins(mixed, self.cohort, np.random.default_rng(self.seed))
        normalised = {name: self.cohort.normalised(matrix) for name, matrix in matrices.items()}
        return normalised | {"impostors": wins, SUBJECT: -likeness.cosines(self.subjects)}

    def markers(self, first: int, second: int, curve: Curve | None) -> list[Marker]:
        weights, pair = self.cohort.weights * self._rest(first, second), [first, second]
        found = []

        def add(evidence: str, family: str, places: np.ndarray, role: str) -> None:
            counts = self.counts[family]
            for place in places[:SHOWN]:
                rates = counts.rates[:, place] * 1000 / SAMPLE_SIZE
                usual = weights @ rates / weights.sum() if weights.any() else np.nan
                found.append(
                    Marker(evidence, family, int(counts.columns[place]), role, (*rates[pair], usual))
                )

        if curve:
            add("unmasking_level", WORDS, curve.dropped[-SHOWN:], "parts")
            add("unmasking_fall", WORDS, curve.dropped, "parts")
            for name, (family, count) in GAPS.items():
                places, gaps = likeness.gaps(self.counts[family], first, second, count)
                add(name, family, places[_highest(gaps)], "parts")
        if self.impostors(first, second):
            add(
                "burrows_delta",
                WORDS,
                _highest(np.abs(self.z_scores[first] - self.z_scores[second])),
                "parts",
            )
            for name, family in COSINES.items():
                rates = self.counts[family].rates[:, : TOP[family]]
                favoured = rates[pair].min(axis=0) > weights @ rates / weights.sum()
                add(name, family, _highest(self.profiles[name][pair].min(axis=0) * favoured), "unites")
            add(SUBJECT, TOPICS, _highest(self.subjects[pair].min(axis=0)), "unites")
        return found


def _highest(values: np.ndarray) -> np.ndarray:
    order = np.argsort(-values, kind="stable")
    return order[values[order] > 0]
