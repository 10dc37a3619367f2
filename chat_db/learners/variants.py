"""Which forms are spellings of one another: by their letters, and by standing opposite in aligned witnesses."""

import re
from collections import Counter
from collections.abc import Iterable
from difflib import SequenceMatcher

MIN_PAIRINGS = 2
MIN_SHARE = 0.5  # pairings per occurrence: לא and לו are swapped now and then, but they are no variants
_MEDIAL = str.maketrans("ךםןףץס", "כננפצש")  # final mem and nun alternate, as do samekh and sin


def _skeleton(word: str) -> str:
    letters = word.translate(_MEDIAL)
    return letters[0] + re.sub("[אהוי]", "", letters[1:])


def could_be_variants(one: str, other: str) -> bool:
    """Whether the two differ in vowel letters only, or one is the other cut short."""
    for short, full in ((one, other), (other, one)):
        if short.endswith("'") and full.translate(_MEDIAL).startswith(short[:-1].translate(_MEDIAL)):
            return True
    return _skeleton(one) == _skeleton(other)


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


def real_differences(one: list[str], other: list[str]) -> int:
    """The words that one copy of a text adds, drops or changes against another, spelling aside."""
    matcher = SequenceMatcher(None, list(map(_skeleton, one)), list(map(_skeleton, other)), autojunk=False)
    count = 0
    for tag, start, end, other_start, other_end in matcher.get_opcodes():
        own, theirs = one[start:end], other[other_start:other_end]
        if tag != "equal" and _skeleton("".join(own) or " ") != _skeleton("".join(theirs) or " "):
            count += max(len(own), len(theirs)) - sum(map(could_be_variants, own, theirs))
    return count
