"""What aligned witnesses show of spelling: which words are one, and which letters vary."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

MIN_PAIRINGS = 2
MIN_SHARE = 0.5  # pairings per occurrence: חדש and חודש stand opposite now and then, but they are two words
RUNS = range(1, 5)  # letters, with the start and the end of the word as one each


def headwords(pairs: Counter[tuple[str, str]], words: Iterable[str]) -> dict[str, str]:
    """For each word that is a variant, the word that it is a variant of.

    A word joins only the partner that it meets most often, and only if that is a commoner or unabbreviated
    one. So an ambiguous abbreviation cannot tie two different words together.
    """
    counts = Counter(words)
    partners: dict[str, Counter[str]] = {}
    for (one, other), count in sorted(pairs.items()):
        partners.setdefault(one, Counter())[other] = count
        partners.setdefault(other, Counter())[one] = count

    def standing(word: str) -> tuple[bool, int, str]:
        return not word.endswith("'"), counts[word], word

    parents = {}
    for word, met in partners.items():
        partner, count = max(
            ((each, n) for each, n in met.items() if standing(each) > standing(word)),
            key=lambda item: item[1],
            default=("", 0),
        )
        if count >= max(MIN_PAIRINGS, MIN_SHARE * counts[word]):
            parents[word] = partner

    def head(word: str) -> str:
        return head(parents[word]) if word in parents else word

    return {word: head(word) for word in parents}


# Habits that run through many words: each option's name, which is a query where one fits, and its forms.
HABITS = {
    "plural": {"*ין": "ין$", "*ים": "ים$", "*י'": "י'$"},
    "feminine plural": {"*ות": "ות$", "*ו'": "ו'$"},
    "pronoun": {"*הן": "הן$", "*הם": "הם$"},
    "last letter": {"*ה": "^.{3,}ה$", "*א": "^.{3,}א$"},
    "shortening": {
        "cut short": "^.{3,}'$",
        "initials": "^(?=.{4}).*\".*[^']$",
        "in full": '^[^"]{3,}[^\'"]$',
    },
    "yod": {"*יי*": "^.+יי", "single yod": "^(?!.+יי).+י"},
    "vav": {"*וו*": "^.+וו", "single vav": "^(?!.+וו).+ו"},
    "shel": {"של*": "^של.{3}", "של": "^של$"},
}


def letter_runs(forms: Sequence[str]) -> tuple[sparse.csr_array, list[str]]:
    """Forms by the runs of letters in them. A run is named as it is searched for: ני*, *יי*, *ין."""
    names: dict[str, int] = {}
    cells = []
    for row, form in enumerate(forms):
        marked = f" {form} "
        runs = {marked[start : start + size] for size in RUNS for start in range(len(marked) - size + 1)} - {
            " "
        }
        for run in sorted(runs - {marked}):
            name = f"*{run}*".replace("* ", "").replace(" *", "")
            cells.append((row, names.setdefault(name, len(names))))
    places = np.array(cells, int).reshape(-1, 2).T
    return sparse.csr_array((np.ones(len(cells)), tuple(places)), shape=(len(forms), len(names))), list(names)


def unsteadiness(runs: sparse.csr_array, opposite: sparse.csr_array) -> np.ndarray:
    """For each run, how often another copy lacks it in the same word.

    `opposite` counts each form with each that stands opposite it. Its last column is for no form.
    """
    met = opposite.sum(axis=1) @ runs
    return (met - ((opposite[:, :-1] @ runs) * runs).sum(axis=0)) / np.maximum(met, 1)
