"""Stages cases with a known answer, from works with known authors, at many lengths."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import permutations

import numpy as np

from chat_db.learners.verifier import background
from chat_db.learners.verifier.background import Background, Known
from chat_db.learners.verifier.calibration import LENGTHS, Trial
from chat_db.learners.verifier.comparison import MIN_WORKS, Comparison, Evidence, Pair, Style

WITHHELD = 0.15  # of the authors in a round, and then one of their schools, and part of two more
CASES = 300  # of each kind in a round, with a work as the candidate
POOLED_CASES = 80  # the same, with an author's works
CUTS = [0.12, 0.16, 0.18, 0.2, 0.34]  # how often a text has each length
# Scholars ask about near authors far more often than chance would pair them.
SHARES = {"school": 0.1, "genre": 0.3, "far": 0.6}

Group = tuple[str, str]  # the kind of pair and, for one author or one school, its name


def stage(
    works: list[Known], known: Background | None, rounds: int, seed: int, advance: Callable[[float], None]
) -> list[Trial]:
    """Without a background, each round learns one from most authors, and tries the others against it."""
    random = np.random.default_rng(seed)
    staged: list[tuple[Group, Evidence]] = []
    for _ in range(rounds):
        withheld = set() if known else _withheld(works, random)
        comparison = Comparison(
            known or background.fit([each for each in works if each.author not in withheld])
        )
        staged += _cases([each for each in works if known or each.author in withheld], comparison, random)
        advance(1)
    return _balanced(staged)


def _withheld(works: list[Known], random: np.random.Generator) -> set[str]:
    schools = {work.author: work.school for work in works}
    chosen = random.permutation(sorted(schools))[: max(round(WITHHELD * len(schools)), 2)].tolist()
    met = {schools[name] for name in chosen} - {None}
    for school, count in zip(random.permutation(sorted(map(str, met))), [len(schools), 2, 2], strict=False):
        chosen += random.permutation([name for name in schools if schools[name] == school])[:count].tolist()
    return set(chosen)


def _group(first: Known, second: Known) -> Group:
    if first.author == second.author:
        return "same", first.author
    if first.school is not None and first.school == second.school:
        return "school", first.school
    return "genre" if first.genre is not None and first.genre == second.genre else "far", ""


def _cases(
    works: list[Known], comparison: Comparison, random: np.random.Generator
) -> Iterator[tuple[Group, Evidence]]:
    """Each work is cut to about each length of the calibration, and the longest cut is all of it."""

    def cuts(work: Known) -> list[Style]:
        lengths = LENGTHS[:-1] * np.exp(random.uniform(-0.55, 0.55, len(LENGTHS) - 1))
        texts = [*(work.text.excerpt(length, random.random()) for length in lengths), work.text]
        return list(map(comparison.style, texts))

    styles = [cuts(work) for work in works]
    kinds: dict[str, list[tuple[int, int]]] = defaultdict(list)
    counts = Counter(work.author for work in works)
    for first, second in permutations(range(len(works)), 2):
        kinds[_group(works[first], works[second])[0]].append((first, second))
    for pairs in kinds.values():
        sizes = np.array([[counts[works[each].author] for each in pair] for pair in pairs])
        odds = sizes.prod(axis=1) ** -0.5  # so that a prolific author does not fill the round
        for case, (first, second) in enumerate(
            random.choice(pairs, CASES + POOLED_CASES, p=odds / odds.sum())
        ):
            questioned, others = styles[first][random.choice(len(LENGTHS), p=CUTS)], [second]
            if case >= CASES:
                others = [
                    at for at, each in enumerate(works) if each.author == works[second].author and at != first
                ]
                others = random.permutation(others)[: random.integers(MIN_WORKS, 13)].tolist()
            cut = -1 if case >= CASES else random.choice(len(LENGTHS), p=CUTS)
            candidate = comparison.candidate(questioned, [styles[each][cut] for each in sorted(others)])
            yield _group(works[first], works[second]), Pair(comparison, questioned, candidate).evidence


def _balanced(staged: list[tuple[Group, Evidence]]) -> list[Trial]:
    """Each kind gets its share. Within it, an author or a school counts as the square root of its cases."""
    sizes = Counter(group for group, _ in staged)
    totals: dict[str, float] = defaultdict(float)
    for (kind, _), size in sizes.items():
        totals[kind] += size**0.5
    return [
        Trial(evidence, group[0] == "same", SHARES.get(group[0], 1) / totals[group[0]] / sizes[group] ** 0.5)
        for group, evidence in staged
    ]
