"""Where the same words begin to be printed otherwise: abbreviated or spelled out, full or defective."""

import re
from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse
from scipy.special import entr

from chat_db.studies.authorship.seams.contrast import SHORTEST

REACHES = [16, 80]  # samples on each side of a place
TURN = 0.5  # by which a form's share of its word must change
MIN_G_STATISTIC = 15  # the G statistic of a turn, which chance reaches once in ten thousand times
MIN_TURNS = 6  # words that turn at one place
MAX_CHOICES = 1000
RARE = 4.5  # occurrences, under which a form cannot turn
LONG_WORD = 5  # letters


@dataclass(frozen=True)
class Turn:
    form: int  # its column
    before: float  # its share of all the ways in which its word is printed
    after: float


def _key(word: str) -> str:
    """The same for a full and a defective spelling, and for both plurals, where few other words look alike."""
    bare = word[0] + re.sub("[וי]", "", word[1:-1]) + word[-1].replace("ם", "ן")
    return bare if len(bare) >= LONG_WORD else word


def _words(forms: list[str], expansions: list[str], totals: np.ndarray) -> list[tuple[str, ...]]:
    """The keys of each form's words. One that is cut short stands for the commonest form that it opens."""
    ordered, words = sorted(range(len(forms)), key=forms.__getitem__), list(expansions)
    for column, word in enumerate(expansions):
        if totals[column] >= RARE and len(word) > 3 and word.endswith("'"):
            first, last = (
                bisect(ordered, each, key=forms.__getitem__) for each in (word, word[:-1] + "\uffff")
            )
            words[column] = expansions[max(ordered[first:last], key=totals.__getitem__, default=column)]
    return [tuple(map(_key, each.split())) for each in words]


class Choices:
    """The forms of a text that are one of several ways to print a word or a phrase.

    Attributes:
        forms: Their columns.
        words: What each stands for.
    """

    def __init__(self, counts: sparse.csr_array, forms: list[str], expansions: list[str]) -> None:
        totals, by_columns = counts.sum(axis=0), counts.tocsc()
        words, users = _words(forms, expansions, totals), defaultdict(list)
        for column, own in enumerate(words):
            users[own].append(column)

        @cache
        def occasions(phrase: tuple[str, ...]) -> np.ndarray:
            """In each sample. A phrase is spelled out at most as often as its rarest word is there."""
            as_one = by_columns[:, users[phrase]].sum(axis=1)
            return np.asarray(
                as_one + (np.min([occasions((each,)) for each in phrase], axis=0) if phrase[1:] else 0)
            )

        varied = [
            column
            for column in np.argsort(-totals, kind="stable")[: (totals >= RARE).sum()].tolist()
            if len(words[column]) > 1 or len(users[words[column]]) > 1
        ]
        self.forms = varied[:MAX_CHOICES]
        self.words = [words[each] for each in self.forms]
        met = np.reshape(list(map(occasions, self.words)), (len(self.forms), counts.shape[0])).T
        self._taken, self._met = (
            np.pad(each.cumsum(axis=0), [(1, 0), (0, 0)])
            for each in (by_columns[:, self.forms].toarray(), met)
        )

    def _tested(self, ends: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """Each form's G statistic, and its shares before and after."""
        taken, met = (np.diff(each[ends], axis=0) for each in (self._taken, self._met))

        def entropy(taken: np.ndarray, met: np.ndarray) -> np.ndarray:
            return np.asarray(entr(taken.clip(0)) + entr((met - taken).clip(0)) - entr(met.clip(0)))

        statistics = 2 * (entropy(taken.sum(axis=0), met.sum(axis=0)) - entropy(taken, met).sum(axis=0))
        return statistics, taken / np.maximum(met, 1e-9)

    def _turns(self, ends: list[int]) -> tuple[float, list[Turn]]:
        """Their strength together, and for each word its strongest."""
        statistics, shares = self._tested(ends)
        turned = np.flatnonzero((statistics >= MIN_G_STATISTIC) & (np.abs(shares[0] - shares[1]) >= TURN))
        best = {self.words[at]: at for at in turned[np.argsort(statistics[turned], kind="stable")]}
        ranked = sorted(best.values(), key=lambda at: -statistics[at])
        return statistics[ranked].sum(), [Turn(self.forms[at], *shares[:, at].tolist()) for at in ranked]

    def changes(self) -> dict[int, list[Turn]]:
        """By the sample with which each begins, in reading order."""
        found, left = {}, [(0, len(self._taken) - 1)]
        while left:
            start, end = left.pop()
            tried = [
                (*self._turns([max(start, cut - reach), cut, min(end, cut + reach)]), cut)
                for cut in range(start + SHORTEST, end - SHORTEST + 1)
                for reach in REACHES
            ]
            if enough := [each for each in tried if len(each[1]) >= MIN_TURNS]:
                _, turns, cut = max(enough, key=lambda each: each[0])
                found[cut] = turns
                left += [(start, cut), (cut, end)]
        return dict(sorted(found.items()))
