"""Gathers the evidence on pairs of texts, with the panel's other texts as impostors."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from chat_db.learners.unmasking import Curve, Side, unmask
from chat_db.learners.verifier import habits, likeness
from chat_db.learners.verifier.habits import Counts, Vocabulary, own_length
from chat_db.learners.verifier.likeness import Cohort
from chat_db.learners.verifier.overlap import strip_shared

# Higher is more alike in each. The absolute kinds need MIN_BLOCKS, the relative kinds impostors.
ABSOLUTE = ["unmasking_level", "unmasking_fall", "word_gap", "phrase_gap"]
RELATIVE = ["burrows_delta", "cosine_delta", "word_pairs", "word_triples", "grammar", "impostors"]
SUBJECT = "subject_apart"  # no style: the same likeness says more between works on different subjects
EVIDENCE = [*ABSOLUTE, *RELATIVE, SUBJECT]

MIN_OWN_WORDS = 600
MIN_IMPOSTORS = 3
LENGTH_BANDS = [1500, 3000, 6000, 12_000, 24_000]
COLUMNS = {"cosine_delta": 500, "word_pairs": 500, "word_triples": 2000, "grammar": 1500}
DELTA_WORDS = 400
SUBJECT_WORDS = 4000
GAP_HABITS = {"word_gap": 300, "phrase_gap": 100}
ONE_VOICE, TWO_VOICES = 0.02, 0.06  # phrase gaps
MIN_BLOCKS = 10  # with fewer there is no curve, and the gaps follow the length more than the style
MAX_BLOCKS = 60  # for unmasking
SHOWN = 8


@dataclass(frozen=True)
class Habit:
    """A word or phrase behind a piece of evidence."""

    evidence: str
    codes: np.ndarray
    shared: bool  # a habit of both, or one that parts them
    rates: tuple[float, float, float]  # per thousand words in the first, the second and the impostors


@dataclass(frozen=True)
class Evidence:
    values: np.ndarray  # in the order of EVIDENCE; NaN where it cannot be had
    lengths: tuple[int, int]
    impostors: float  # counting texts in one voice once; 0 if too few to use
    curve: Curve | None


class Panel:
    """Texts, with all that they share word for word taken out."""

    def __init__(self, texts: list[np.ndarray], vocabulary: Vocabulary, seed: int = 0) -> None:
        stripped = strip_shared(texts)
        self.texts, self.shared, self.copies = stripped.texts, stripped.shared, stripped.copies
        self.lengths = np.array([own_length(text) for text in self.texts])
        self.usable = np.flatnonzero(self.lengths >= MIN_OWN_WORDS)
        self.vocabulary, self.seed = vocabulary, seed
        self._bands: dict[int, _Band] = {}

    def can_judge(self, first: int, second: int) -> bool:
        return not self.copies[first, second] and self.lengths[[first, second]].min() >= MIN_OWN_WORDS

    def band(self, first: int, second: int) -> int:
        """The length that impostors are cut to: two short texts among long ones would look alike."""
        longer = self.lengths[[first, second]].max()
        return next((band for band in LENGTH_BANDS if longer <= band), int(self.lengths.max()))

    def evidence(self, first: int, second: int) -> Evidence:
        band, pair = self._placed(first, second)
        impostors = band.impostors(*pair)
        curve = band.curve(*pair)
        values = dict.fromkeys(EVIDENCE, np.nan)
        if curve:
            for name, count in GAP_HABITS.items():
                values[name] = -likeness.mean_gap(band.counts[name], *pair, count)
            late = curve.accuracy[len(curve.accuracy) // 2 :].mean()
            values |= {"unmasking_level": 1 - late, "unmasking_fall": curve.accuracy[0] - late}
        if impostors:
            values |= {name: matrix[pair] for name, matrix in band.relative.items()}
        lengths = int(self.lengths[first]), int(self.lengths[second])
        return Evidence(np.array([values[name] for name in EVIDENCE]), lengths, impostors, curve)

    def habits(self, first: int, second: int, curve: Curve | None) -> list[Habit]:
        """The words and phrases that weigh most in each piece of evidence."""
        band, pair = self._placed(first, second)
        return band.habits(*pair, curve)

    def _placed(self, first: int, second: int) -> tuple["_Band", tuple[int, int]]:
        places = np.searchsorted(self.usable, [first, second])
        return self._cut_to(self.band(first, second)), (int(places[0]), int(places[1]))

    def _cut_to(self, length: int) -> "_Band":
        if length not in self._bands:
            texts = [_cut(self.texts[each], length) for each in self.usable]
            reach = np.minimum(self.lengths[self.usable] / (length / 4), 1)  # a far shorter text says less
            cohort = Cohort(self._voices * reach, self.copies[np.ix_(self.usable, self.usable)])
            self._bands[length] = _Band(texts, self.vocabulary, cohort, self.seed)
        return self._bands[length]

    @cached_property
    def _voices(self) -> np.ndarray:
        """Weights under which ten volumes of one author count as one impostor. No label is read."""
        counts = habits.phrases([self.texts[each] for each in self.usable], self.vocabulary, 2, 0)
        near = self.copies[np.ix_(self.usable, self.usable)].astype(float)
        for first, second in combinations(range(len(near)), 2):
            gap = np.nan_to_num(likeness.mean_gap(counts, first, second, GAP_HABITS["phrase_gap"]), nan=1.0)
            measurable = min(1, counts.sizes[[first, second]].min() / 20)
            close = measurable * np.interp(gap, [ONE_VOICE, TWO_VOICES], [1, 0])
            near[first, second] = near[second, first] = max(near[first, second], close)
        return 1 / near.sum(axis=1)


def _cut(text: np.ndarray, length: int) -> np.ndarray:
    """About `length` words from the middle of a text."""
    size = round(length * len(text) / max(own_length(text), 1))
    return text[max(len(text) - size, 0) // 2 :][:size]


class _Band:
    """The panel's texts, none longer than a pair's longer one by much, and their counts."""

    def __init__(self, texts: list[np.ndarray], vocabulary: Vocabulary, cohort: Cohort, seed: int) -> None:
        self.cohort, self.seed = cohort, seed
        self.words = habits.phrases(texts, vocabulary, 1, DELTA_WORDS)
        pairs = habits.phrases(texts, vocabulary, 2, COLUMNS["word_pairs"])
        self.counts = {
            "word_gap": self.words,
            "phrase_gap": pairs,
            "word_pairs": pairs,
            "word_triples": habits.phrases(texts, vocabulary, 3, COLUMNS["word_triples"]),
            "cosine_delta": habits.function_words(texts, vocabulary, COLUMNS["cosine_delta"]),
            SUBJECT: habits.subjects(texts, vocabulary, SUBJECT_WORDS),
            "grammar": habits.grammar(texts, vocabulary, self.words, COLUMNS["grammar"]),
        }

    def _rest(self, first: int, second: int) -> np.ndarray:
        return ~(self.cohort.copies[first] | self.cohort.copies[second])

    def impostors(self, first: int, second: int) -> float:
        rest = self._rest(first, second)
        distinct = (1 / self.cohort.copies.sum(axis=1))[rest].sum()
        return float(self.cohort.weights[rest].sum()) if distinct > MIN_IMPOSTORS - 0.01 else 0.0

    def curve(self, first: int, second: int) -> Curve | None:
        if self.words.sizes[[first, second]].min() < MIN_BLOCKS:
            return None
        sides = (Side(self.words.blocks[each]) for each in sorted([first, second]))
        return unmask(*sides, samples=MAX_BLOCKS, repeats=2, seed=self.seed)

    @cached_property
    def profiles(self) -> dict[str, np.ndarray]:
        return {
            name: self.cohort.profiles(self.counts[name].levels[:, :columns])
            for name, columns in COLUMNS.items()
        }

    @cached_property
    def scores(self) -> np.ndarray:
        return self.cohort.standardised(self.words.rates[:, :DELTA_WORDS])

    @cached_property
    def relative(self) -> dict[str, np.ndarray]:
        matrices = {name: likeness.cosines(profiles) for name, profiles in self.profiles.items()}
        matrices["burrows_delta"] = -likeness.burrows(self.scores)
        mixed = np.hstack([profiles for name, profiles in self.profiles.items() if name != "grammar"])
        wins = likeness.impostor_wins(mixed, self.cohort, np.random.default_rng(self.seed))
        standings = {name: self.cohort.standing(matrix) for name, matrix in matrices.items()}
        return standings | {"impostors": wins, SUBJECT: -likeness.cosines(self.subjects)}

    @cached_property
    def subjects(self) -> np.ndarray:
        roots = np.sqrt(self.counts[SUBJECT].rates)
        return roots - np.average(roots, axis=0, weights=self.cohort.weights)

    def habits(self, first: int, second: int, curve: Curve | None) -> list[Habit]:
        weights = self.cohort.weights * self._rest(first, second)
        found = []

        def add(evidence: str, counts: Counts, columns: np.ndarray, shared: bool) -> None:
            rates = counts.rates[:, columns[:SHOWN]] * 1000 / habits.BLOCK
            usual = weights @ rates / weights.sum() if weights.any() else np.full(rates.shape[1], np.nan)
            for column, *own in zip(columns, rates[first], rates[second], usual, strict=False):
                found.append(Habit(evidence, counts.codes[column], shared, (own[0], own[1], own[2])))

        if curve:
            add("unmasking_level", self.words, curve.dropped[-SHOWN:], False)
            add("unmasking_fall", self.words, curve.dropped, False)
            for name, count in GAP_HABITS.items():
                columns, gaps = likeness.gaps(self.counts[name], first, second, count)
                add(name, self.counts[name], columns[_highest(gaps)], False)
        if self.impostors(first, second):
            add(
                "burrows_delta", self.words, _highest(np.abs(self.scores[first] - self.scores[second])), False
            )
            for name, profiles in self.profiles.items():
                rates = self.counts[name].rates[:, : COLUMNS[name]]
                favoured = rates[[first, second]].min(axis=0) > weights @ rates / weights.sum()
                add(name, self.counts[name], _highest(profiles[[first, second]].min(axis=0) * favoured), True)
            add(SUBJECT, self.counts[SUBJECT], _highest(self.subjects[[first, second]].min(axis=0)), True)
        return found


def _highest(values: np.ndarray) -> np.ndarray:
    order = np.argsort(-values, kind="stable")
    return order[values[order] > 0]
