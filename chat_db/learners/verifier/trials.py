"""Stages cases with a known answer, from works with known authors: many lengths, few and many impostors."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from chat_db.learners.verifier.calibration import Trial
from chat_db.learners.verifier.comparison import Comparison, Evidence
from chat_db.learners.verifier.counts import Text

WAREHOUSES = {6: 16, 14: 3, 45: 1}  # how many of each size make a round
NEAR_SHARE = 1 / 3  # of the pairs of two authors, those of one genre
WHOLE = 45_000
CUTS = [(1000, 1000), (1000, 3000), (1000, 10_000), (1000, WHOLE), (3000, 3000), (3000, 10_000)]
CUTS += [(3000, WHOLE), (10_000, 10_000), (10_000, WHOLE), (WHOLE, WHOLE)]


@dataclass(frozen=True)
class Known:
    text: Text
    author: str
    genre: str | None = None


Staged = tuple[tuple[str, str], Evidence]  # under its kind of pair and, for one author, his name


def stage(
    works: list[Known], copies: np.ndarray, rounds: int, seed: int, advance: Callable[[float], None]
) -> list[Trial]:
    """Advances by `rounds` in all."""
    random = np.random.default_rng(seed)
    staged = []
    for cuts in CUTS * rounds:
        for size, count in WAREHOUSES.items():
            for _ in range(count):
                staged += _try(works, _draw(works, size, random), _vary(cuts, random), copies, random)
        advance(1 / len(CUTS))
    return _balanced(staged)


def _vary(cuts: tuple[int, int], random: np.random.Generator) -> tuple[int, int]:
    """Real texts have every length, so the cases must not have a few only."""
    factor = np.exp(random.uniform(-0.2 if cuts[0] <= 1000 else -0.55, 0.55))
    shorter, longer = (cut if cut == WHOLE else round(cut * factor) for cut in cuts)
    return shorter, longer


def _draw(works: list[Known], size: int, random: np.random.Generator) -> np.ndarray:
    """Two works of one author, and others. In half of the draws their genre is favoured."""
    authors = np.array([work.author for work in works])
    author = random.choice([name for name, count in Counter(authors.tolist()).items() if count > 1])
    pair = random.choice(np.flatnonzero(authors == author), 2, replace=False)
    favour = random.choice([0, 10])
    odds = np.array([1.0 + favour * (work.genre == works[pair[0]].genre) for work in works])
    odds[pair] = 0
    return np.append(pair, random.choice(len(works), min(size, len(works)) - 2, False, odds / odds.sum()))


def _try(
    works: list[Known],
    chosen: np.ndarray,
    cuts: tuple[int, int],
    copies: np.ndarray,
    random: np.random.Generator,
) -> list[Staged]:
    """Every third work is cut short. The trials are its pairs of one author, and some of the others."""
    short = np.arange(len(chosen)) % 3 == 0
    lengths = np.where(short, *cuts)
    texts = [
        works[each].text.excerpt(length, random.random())
        for each, length in zip(chosen, lengths, strict=True)
    ]
    comparison = Comparison(texts, copies[np.ix_(chosen, chosen)], int(random.integers(2**32)))
    kinds: dict[str, list[tuple[int, int]]] = {"same": [], "near": [], "far": []}
    for first, second in combinations(range(len(chosen)), 2):
        if (short[first] != short[second] or cuts[0] == cuts[1]) and comparison.can_judge(first, second):
            kinds[_kind(works[chosen[first]], works[chosen[second]])].append((first, second))
    return [
        ((kind, works[chosen[first]].author * (kind == "same")), comparison.evidence(first, second))
        for kind, pairs in kinds.items()
        for first, second in random.permutation(pairs)[: len(chosen) * 2 // 3]
    ]


def _kind(first: Known, second: Known) -> str:
    if first.author == second.author:
        return "same"
    return "near" if first.genre is not None and first.genre == second.genre else "far"


def _balanced(staged: list[Staged]) -> list[Trial]:
    """A prolific author counts less than his pairs would, and two authors of one genre count more."""
    sizes = Counter(group for group, _ in staged)

    def weight(kind: str, size: int) -> float:
        return size**-0.5 if kind == "same" else (NEAR_SHARE if kind == "near" else 1 - NEAR_SHARE) / size

    return [Trial(evidence, group[0] == "same", weight(group[0], sizes[group])) for group, evidence in staged]
