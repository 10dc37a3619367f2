"""Learns the model of seams: from the likeliest places within works of one author, and from splices of two."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from chat_db.learners.seams import model
from chat_db.learners.seams.contrast import SHORTEST, WINDOWS, peaks
from chat_db.learners.seams.model import Measures, SeamModel
from chat_db.learners.verifier.background import Background, Known
from chat_db.learners.verifier.comparison import Comparison
from chat_db.learners.verifier.counts import SAMPLE_SIZE, Text, joined
from chat_db.learners.verifier.residuals import units

COMPILED = {"bible", "midrash", "talmud"}  # genres in which a work of one name may have many hands
PARTNERS = 3  # for each work: those of its genre by other authors that are nearest to its subject
SPLICES = 12  # for each work
# A new hand mostly goes on with the same subject. Two works of one author are no seam, whatever their subjects.
SHARES = {"near": 0.9, "far": 0.1, "same": 0.1}
SPLICE_WEIGHT = 0.05  # about that of one place within a work
IMITATORS = 0.4  # of the near ones. Two printed books differ more than two hands in one book do.


@dataclass(frozen=True)
class Case:
    texts: tuple[Text, Text]
    authors: tuple[str, str]
    weight: float


def _within(works: list[Known], background: Background) -> Iterator[Case]:
    """An author counts as the square root of the number of his works."""
    counts = Counter(work.author for work in works)
    for work in works:
        for start, cut, end in peaks(work.text, background):
            weight = (counts[work.author] * len(work.text.lengths)) ** -0.5
            yield Case((work.text[start:cut], work.text[cut:end]), (work.author, work.author), weight)


def _pairs(works: list[Known], background: Background) -> dict[str, list[tuple[Known, Known]]]:
    subjects = units(np.array([background.subject(work.text) for work in works]))
    kinds: dict[str, list[tuple[Known, Known]]] = defaultdict(list)
    for work, nearness in zip(works, subjects @ subjects.T, strict=True):
        others = [works[at] for at in np.argsort(-nearness, kind="stable") if works[at] is not work]
        near = [each for each in others if each.author != work.author and each.genre == work.genre][:PARTNERS]
        kinds["near"] += [pair for each in near for pair in [(work, each), (each, work)]]
        kinds["far"] += [(work, each) for each in others if each.author != work.author]
        kinds["same"] += [(work, each) for each in others if each.author == work.author]
    return {kind: pairs for kind, pairs in kinds.items() if pairs}


def _mixed(own: Text, master: Text, random: np.random.Generator) -> Text:
    """As a pupil might write who has much of his master's style."""
    samples = len(own.lengths)
    taken = min(int(samples * random.uniform(0.2, 0.6)), len(master.lengths))
    return joined([master[:taken], own[: samples - taken]], 2 * samples * SAMPLE_SIZE)[
        random.permutation(samples)
    ]


def _splices(works: list[Known], background: Background, seed: int) -> Iterator[Case]:
    """The second work goes on from about the place at which the first stops."""
    counts, random = Counter(work.author for work in works), np.random.default_rng(seed)
    for kind, pairs in _pairs(works, background).items():
        odds = np.array([counts[first.author] * counts[second.author] for first, second in pairs]) ** -0.25
        for at in random.choice(len(pairs), round(SPLICES * len(works) * SHARES[kind]), p=odds / odds.sum()):
            (first, second), place = pairs[at], random.uniform(0.2, 0.8)
            sizes = random.choice(WINDOWS) * np.minimum(random.uniform(0.3, 2, 2), 1)
            before, after = np.maximum(sizes, SHORTEST).astype(int)
            end = max(int(place * len(first.text.lengths)), SHORTEST)
            start = min(int(place * len(second.text.lengths)), len(second.text.lengths) - SHORTEST)
            texts = first.text[max(end - before, 0) : end], second.text[start : start + after]
            if kind == "near" and random.random() < IMITATORS:
                texts = texts[0], _mixed(texts[1], first.text[end:], random)
            yield Case(texts, (first.author, second.author), SPLICE_WEIGHT)


def learn(works: list[Known], background: Background, abbreviated: np.ndarray, seed: int) -> SeamModel:
    """The abbreviated among the background's features, such as כו' and וכו', are the printer's and get no weight."""
    works, comparison = (
        [work for work in works if len(work.text.lengths) >= 2 * SHORTEST],
        Comparison(background),
    )
    whole = [work for work in works if work.genre not in COMPILED]
    names, measures, rows = sorted({work.author for work in works}), [], []
    for case in chain(_within(whole, background), _splices(works, background, seed)):
        measures.append(Measures.of(comparison, *map(comparison.style, case.texts)))
        rows.append((list(map(names.index, case.authors)), case.weight))
    authors, weights = map(np.array, zip(*rows, strict=True))
    features = np.arange(len(background.levels))
    families = np.column_stack(
        [np.isin(features, features[own]) & ~abbreviated for own in background.places.values()]
    )
    return model.fit(Measures.stacked(measures), authors[:, 0] != authors[:, 1], weights, authors, families)
