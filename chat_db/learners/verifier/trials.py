"""Stages cases with a known answer, from works with known authors: many lengths, few and many impostors."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from chat_db.learners.verifier.calibration import Trial
from chat_db.learners.verifier.habits import Vocabulary
from chat_db.learners.verifier.panel import Panel

PANELS = {6: 16, 14: 3, 45: 1}  # how many panels of each size make a round
NEAR_SHARE = 1 / 3  # of the pairs of two authors, those of one genre
WHOLE = 45_000
CUTS = [(1000, 1000), (1000, 3000), (1000, 10_000), (1000, WHOLE), (3000, 3000), (3000, 10_000)]
CUTS += [(3000, WHOLE), (10_000, 10_000), (10_000, WHOLE), (WHOLE, WHOLE)]


@dataclass(frozen=True)
class Known:
    text: np.ndarray
    author: str
    genre: str | None = None


@dataclass(frozen=True)
class Staged:
    trial: Trial
    works: tuple[int, int]


def stage(
    works: list[Known], vocabulary: Vocabulary, rounds: int, seed: int, advance: Callable[[float], None]
) -> list[Staged]:
    """Advances by `rounds` in all."""
    random = np.random.default_rng(seed)
    staged = []
    for cuts in CUTS * rounds:
        for size, count in PANELS.items():
            for _ in range(count):
                staged += _try(works, _draw(works, size, random), _vary(cuts, random), vocabulary, random)
        advance(1 / len(CUTS))
    return _balanced(staged, works)


def _vary(cuts: tuple[int, int], random: np.random.Generator) -> tuple[int, int]:
    """Real texts have every length, so the cases must not have a few only."""
    factor = np.exp(random.uniform(-0.2 if cuts[0] <= 1000 else -0.55, 0.55))
    shorter, longer = (cut if cut == WHOLE else round(cut * factor) for cut in cuts)
    return shorter, longer


def _draw(works: list[Known], size: int, random: np.random.Generator) -> np.ndarray:
    """Two works of one author, and others. In half of the panels their genre is favoured."""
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
    vocabulary: Vocabulary,
    random: np.random.Generator,
) -> list[Staged]:
    """Every third work is cut short. The trials are its pairs of one author, and some of the others."""
    short = np.arange(len(chosen)) % 3 == 0
    texts = []
    for number, is_short in zip(chosen, short, strict=True):
        text, length = works[number].text, cuts[0 if is_short else 1]
        texts.append(text[random.integers(max(len(text) - length, 0) + 1) :][:length])
    panel = Panel(texts, vocabulary, int(random.integers(2**32)))
    kinds: dict[str, list[tuple[int, int]]] = {"same": [], "near": [], "far": []}
    for first, second in combinations(range(len(chosen)), 2):
        if (short[first] != short[second] or cuts[0] == cuts[1]) and panel.can_judge(first, second):
            kinds[_kind(works[chosen[first]], works[chosen[second]])].append((first, second))
    return [
        Staged(Trial(panel.evidence(first, second), kind == "same", 1.0), (chosen[first], chosen[second]))
        for kind, pairs in kinds.items()
        for first, second in random.permutation(pairs)[: len(chosen) * 2 // 3]
    ]


def _kind(first: Known, second: Known) -> str:
    if first.author == second.author:
        return "same"
    return "near" if first.genre is not None and first.genre == second.genre else "far"


def _balanced(staged: list[Staged], works: list[Known]) -> list[Staged]:
    """A prolific author counts less than his pairs would, and two authors of one genre count more."""
    pairs = [[works[number] for number in each.works] for each in staged]
    kinds = [_kind(*pair) for pair in pairs]
    groups = [
        (kind, pair[0].author if kind == "same" else "") for kind, pair in zip(kinds, pairs, strict=True)
    ]
    sizes = Counter(groups)
    weight = {
        group: size**-0.5
        if group[0] == "same"
        else (NEAR_SHARE if group[0] == "near" else 1 - NEAR_SHARE) / size
        for group, size in sizes.items()
    }
    return [
        replace(each, trial=replace(each.trial, weight=weight[group]))
        for each, group in zip(staged, groups, strict=True)
    ]
