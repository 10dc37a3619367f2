"""Stages cases with a known answer, at many lengths, for the calibration to learn from."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from chat_db.studies.authorship.style.calibration import Trial
from chat_db.studies.authorship.style.counts import Selection, Text, Usage
from chat_db.studies.authorship.style.evidence import MIN_SPREAD_WORKS, Candidate, Pair
from chat_db.studies.authorship.style.reference import Reference, Style, units
from chat_db.studies.authorship.training.known import Known, KnownWorks

LENGTHS = [250, 1000, 3000, 9000]  # a work is cut to about one of these, or taken whole
WHOLE_SHARE = 0.5
# Scholars ask about a man's neighbours and contemporaries far more often than chance would pair them.
SHARES = {"same": 1, "near in style": 1, "near in subject": 1, "contemporary": 1, "any": 2}
CASES, AUTHOR_CASES = 400, 100  # for each share in a round: against a work, and against an author's works
MAX_POOLED = 12
IMITATIONS, IMITATED = 40, (0.1, 0.4)  # in a round; the share of one that is the master's own
NEAR_IN_STYLE, NEAR_IN_SUBJECT = 5, 2  # the authors whose works are nearest to a work
GENERATION = 60  # years between the deaths of contemporaries, who are also of one community


def staged(known: KnownWorks, reference: Reference, rounds: int, seed: int) -> list[Trial]:
    """The authors of a case are taken out of the reference for it, so that it is a case of strangers."""
    random, works = np.random.default_rng(seed), known.by_individuals()
    select = Selection(known.features, reference.features)
    stage = _Stage(works, [select(work.excerpts) for work in works], reference)
    return [trial for _ in range(rounds) for trial in stage.round(random)]


class _Stage:
    def __init__(self, works: list[Known], texts: list[Text], reference: Reference) -> None:
        self.texts, self.reference = texts, reference
        self.authors = np.array([work.author for work in works])
        self.wholes = self._styles(texts)
        same = self.authors[:, None] == self.authors
        self.sizes = same.sum(axis=1)
        died = np.array([work.labels["died"] for work in works], float)
        communities = np.array([str(work.labels["community"]) for work in works])
        is_contemporary = (np.abs(died[:, None] - died) <= GENERATION) & (communities[:, None] == communities)
        self.pairs = {
            "same": same & ~np.eye(len(same), dtype=bool),
            "near in style": self._neighbours([each.scores for each in self.wholes], NEAR_IN_STYLE),
            "near in subject": self._neighbours([each.subject for each in self.wholes], NEAR_IN_SUBJECT),
            "contemporary": is_contemporary & ~same,
            "any": ~same,
        }

    def _styles(self, texts: list[Text]) -> list[Style]:
        styles = self.reference.styles([text.usage for text in texts])
        return list(map(self.reference.as_stranger, styles, self.authors.tolist()))

    def _neighbours(self, vectors: list[np.ndarray], count: int) -> np.ndarray:
        """Works by works: true for the nearest work of each of the nearest other authors."""
        scores = units(np.array(vectors))
        near = np.zeros((len(scores), len(scores)), bool)
        for work, nearness in enumerate(scores @ scores.T):
            order = np.argsort(-nearness, kind="stable")
            order = order[self.authors[order] != self.authors[work]]
            firsts = np.sort(np.unique(self.authors[order], return_index=True)[1])
            near[work, order[firsts[:count]]] = True
        return near

    def round(self, random: np.random.Generator) -> Iterator[Trial]:
        lengths = random.choice(LENGTHS, len(self.texts)) * np.exp(
            random.uniform(-0.55, 0.55, len(self.texts))
        )
        cuts = self._styles(list(map(Text.excerpt, self.texts, lengths, random.random(len(lengths)))))

        def cut(work: int) -> Style:
            return self.wholes[work] if random.random() < WHOLE_SHARE else cuts[work]

        for kind, is_pair in self.pairs.items():
            # An author counts as the square root of the number of his works, so that no prolific one fills the round.
            odds = is_pair / np.maximum(is_pair.sum(axis=1, keepdims=True), 1) / np.sqrt(self.sizes)[:, None]
            for first, second in _drawn(odds, CASES * SHARES[kind], random):
                yield Trial(Pair.of(self.reference, cut(first), cut(second)).evidence, kind == "same")
            for first, second in _drawn(
                odds * (self.sizes > MIN_SPREAD_WORKS), AUTHOR_CASES * SHARES[kind], random
            ):
                yield self._against_author(
                    cut(first), first if kind == "same" else second, kind == "same", random
                )
        yield from self._imitations(cut, random)

    def _against_author(self, questioned: Style, work: int, same: bool, random: np.random.Generator) -> Trial:
        """Against some of the other works of a work's author."""
        his = [at for at in np.flatnonzero(self.authors == self.authors[work]) if at != work]
        pooled = random.permutation(his)[: random.integers(MIN_SPREAD_WORKS, MAX_POOLED + 1)]
        candidate = Candidate.author(self.reference, questioned, [self.wholes[at] for at in pooled])
        return Trial(Pair(self.reference, questioned, candidate).evidence, same)

    def _imitations(self, cut: Callable[[int], Style], random: np.random.Generator) -> Iterator[Trial]:
        """What goes under a man's name and is not his is mostly a pupil's: here, a neighbour's text mixed with his."""
        odds = self.pairs["near in style"] * ((self.sizes > MIN_SPREAD_WORKS) / np.sqrt(self.sizes))[:, None]
        for master, pupil in _drawn(odds, IMITATIONS, random):
            length, share = cut(master).usage.length, random.uniform(*IMITATED)
            parts = (
                self.texts[master].excerpt(length * share),
                self.texts[pupil].excerpt(length * (1 - share)),
            )
            style = self.reference.style(Usage.pooled([each.usage for each in parts]))
            questioned = replace(style, suspects=frozenset(self.authors[[master, pupil]].tolist()))
            yield self._against_author(questioned, master, False, random)


def _drawn(odds: np.ndarray, count: int, random: np.random.Generator) -> list[tuple[int, int]]:
    if not odds.any():
        return []
    return [divmod(each, len(odds)) for each in random.choice(odds.size, count, p=odds.ravel() / odds.sum())]
