"""Learns the model of seams: from the likeliest places within works of one author, and from splices of two."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from chat_db.studies.authorship.seams import model
from chat_db.studies.authorship.seams.contrast import SHORTEST, WINDOWS
from chat_db.studies.authorship.seams.model import Measures, SeamModel
from chat_db.studies.authorship.style.counts import Selection, Text, joined
from chat_db.studies.authorship.style.reference import Reference
from chat_db.studies.authorship.training.known import Known, KnownWorks

PARTNERS = 3  # for each work: those by other authors that are nearest to it
SPLICES = 12  # for each work
# A new hand mostly goes on with the same subject. Two works of one author are no seam, whatever their subjects.
SHARES = {"near": 0.9, "far": 0.1, "same": 0.1}
SPLICE_WEIGHT = 0.05  # about that of one place within a work
IMITATORS = 0.3  # of the near ones. Two printed books differ more than two hands in one book do.
_CASES_AT_ONCE = 200


@dataclass(frozen=True)
class Case:
    texts: tuple[Text, Text]
    authors: tuple[str, str]
    weight: float


def _within(texts: dict[Known, Text]) -> Iterator[Case]:
    """An author counts as the square root of the number of his works."""
    counts = Counter(work.author for work in texts)
    for work, text in texts.items():
        weight = (counts[work.author] * len(text)) ** -0.5
        if not work.is_collective:
            for start, cut, end in work.peaks:
                yield Case((text[start:cut], text[cut:end]), (work.author, work.author), weight)


def partners(
    texts: dict[Known, Text], reference: Reference, nearest: int
) -> dict[str, list[tuple[Known, Known]]]:
    """The pairs of works of each kind in SHARES."""
    works = list(texts)
    scores = np.array([each.scores for each in reference.styles([text.usage for text in texts.values()])])
    kinds: dict[str, list[tuple[Known, Known]]] = defaultdict(list)
    for work, nearness in zip(works, scores @ scores.T, strict=True):
        others = [works[at] for at in np.argsort(-nearness, kind="stable") if works[at] is not work]
        strangers = [each for each in others if each.author != work.author]
        for each in strangers[:nearest]:
            kinds["near"] += [(work, each), (each, work)]
        kinds["far"] += [(work, each) for each in strangers]
        if not work.is_collective:
            kinds["same"] += [(work, each) for each in others if each.author == work.author]
    return {kind: pairs for kind, pairs in kinds.items() if pairs}


def _imitated(own: Text, master: Text, random: np.random.Generator) -> Text:
    """As a pupil might write who has much of his master's style."""
    taken = min(int(len(own) * random.uniform(0.2, 0.6)), len(master))
    return joined([master[:taken], own[: len(own) - taken]])[random.permutation(len(own))]


def _splices(texts: dict[Known, Text], reference: Reference, seed: int) -> Iterator[Case]:
    """The second work goes on from about the place at which the first stops."""
    counts, random = Counter(work.author for work in texts), np.random.default_rng(seed)
    for kind, pairs in partners(texts, reference, PARTNERS).items():
        odds = np.array([counts[first.author] * counts[second.author] for first, second in pairs]) ** -0.25
        for at in random.choice(len(pairs), round(SPLICES * len(texts) * SHARES[kind]), p=odds / odds.sum()):
            first, second = (texts[work] for work in pairs[at])
            place = random.uniform(0.2, 0.8)
            sizes = random.choice(WINDOWS) * np.minimum(random.uniform(0.3, 2, 2), 1)
            before, after = np.maximum(sizes, SHORTEST).astype(int)
            end = max(int(place * len(first)), SHORTEST)
            start = min(int(place * len(second)), len(second) - SHORTEST)
            sequel = second[start : start + after]
            if kind == "near" and random.random() < IMITATORS:
                sequel = _imitated(sequel, first[end:], random)
            authors = pairs[at][0].author, pairs[at][1].author
            yield Case((first[max(end - before, 0) : end], sequel), authors, SPLICE_WEIGHT)


def learn(known: KnownWorks, reference: Reference, seed: int) -> SeamModel:
    select = Selection(known.features, reference.features)
    texts = {work: select(work.running) for work in known.works if len(work.running) >= 2 * SHORTEST}
    numbers = {name: number for number, name in enumerate(sorted({work.author for work in texts}))}
    cases = chain(_within(texts), _splices(texts, reference, seed))
    measures, authors, weights = [], [], []
    while some := list(islice(cases, _CASES_AT_ONCE)):
        measures.append(Measures.of(reference, [case.texts for case in some]))
        authors += [[numbers[name] for name in case.authors] for case in some]
        weights += [case.weight for case in some]
    return model.fit(reference, Measures.stacked(measures), np.array(authors), np.array(weights))
