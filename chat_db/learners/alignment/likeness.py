"""Whether two readings are one word: spelt otherwise, abbreviated, or divided otherwise."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Indel

from chat_db.learners.alignment.keys import CLITICS, DIVINE_NAME

CACHED = 2**18
_PLAIN = str.maketrans("ךםןףץ", "כמנפצ", "'\"")
# The three lists are model-labelled. These differ as spellings do, and are two words:
_TWO_WORDS = re.compile(rf"({CLITICS})(?:אמר \1אומר|בת \1בית|מה \1מאה|לו \1לאו|שם \1שאם|בן \1בין|מן \1מין)")
# and these differ otherwise, and are one, as the Land of Israel and Babylonia write it.
_ONE_WORD = {"יוסה": "יוסי", "יודה": "יהודה", "לעזר": "אלעזר", "ליעזר": "אליעזר", "הם": "הן", "איכן": "היכן"}
_LISTED = re.compile(f"^({CLITICS})({'|'.join(_ONE_WORD)})$")
_NUMBERS = {
    "א": "אח[דת]|ראשו?", "ב": "ש[נת]י", "ג": "של[וי]?ש", "ד": "ארבע|רביע", "ה": "חמי?ש", "ו": "שי?ש", "ז": "שבי?ע",
    "ח": "שמ[וי]?נ", "ט": "תשי?ע", "י": "עשי?ר", "כ": "עשרי", "ל": "שלו?שי", "מ": "ארבעי", "נ": "חמי?שי",
    "ס": "שי?שי", "ע": "שבעי", "פ": "שמו?ני", "צ": "תשעי", "ק": "מאה", "ר": "מאתי",
}  # fmt: skip


class Token(NamedTuple):
    form: str
    word: str  # as the lexicon or the text's editor reads it

    @property
    def is_short(self) -> bool:
        return "'" in self.form or '"' in self.form


def _letters(form: str) -> str:
    return form.translate(_PLAIN)


@lru_cache(CACHED)
def _spelling(form: str) -> tuple[str, list[str]]:
    """What no scribe's spelling changes, and the vowel letters in between. So go ־ין and ־ים, ־ה and ־א, ס and ש."""
    form = _LISTED.sub(lambda found: found[1] + _ONE_WORD[found[2]], form)
    letters = _letters(re.sub(DIVINE_NAME, r"\1\2יהוה", form))
    if len(letters) > 2:
        letters = re.sub("א$", "ה", re.sub("מ$", "נ", letters))
    if len(letters) > 3:
        letters = letters.replace("ס", "ש")
    pieces = re.split("([^אוי])", letters[1:-1])
    return letters[:1] + "".join(pieces[1::2]) + letters[1:][-1:], pieces[::2]


def key(token: Token) -> str:
    """The same for most spellings of a word."""
    return _spelling(token.word)[0]


@lru_cache(CACHED)
def _keys(token: Token) -> frozenset[str]:
    return frozenset(_spelling(each)[0] for each in token)


def _spelt_alike(one: str, other: str) -> bool:
    (fixed, vowels), (other_fixed, other_vowels) = _spelling(one), _spelling(other)
    if fixed != other_fixed or _TWO_WORDS.fullmatch(" ".join(sorted([one, other], key=len))):
        return False
    # A ו in place of a י, or at another place, is another vowel: הוא and היא, יודע and ידוע
    only = [
        (set(own) - set(theirs), set(theirs) - set(own))
        for own, theirs in zip(vowels, other_vowels, strict=True)
    ]
    is_moved = all(any("ו" in each[side] for each in only) for side in (0, 1))
    return not is_moved and not any(own - {"א"} and theirs - {"א"} for own, theirs in only)


@lru_cache(CACHED)
def _consonants(form: str) -> str:
    letters = _letters(form)
    return letters[0] + re.sub("[וי]", "", letters[1:])


def _is_cut_from(short: str, full: str) -> bool:
    """As אומ' from אומר, or as a numeral from its number."""
    if short[-1] != "'":
        return False
    if _consonants(full).startswith(_consonants(short)):
        return True
    prefix, number = short[:-2], _NUMBERS.get(short[-2])
    return bool(number and full.startswith(prefix) and re.match(number, _letters(full[len(prefix) :])))


def agree(one: Token, other: Token) -> bool:
    """Whether they are the same word, as far as the letters tell."""
    if one.form == other.form or one.word == other.word:
        return True
    if _is_cut_from(one.form, other.form) or _is_cut_from(other.form, one.form):
        return True
    return not _keys(one).isdisjoint(_keys(other)) and any(
        _spelt_alike(own, theirs) for own in one for theirs in other
    )


def could_remain(damaged: Token, whole: Token) -> bool:
    """Whether some letters may be what is left of a word."""
    letters = iter(_letters(whole.form))
    return all(letter in letters for letter in _letters(damaged.form))


def _are_initials(letters: str, forms: Sequence[str]) -> bool:
    if not forms or not letters:
        return not forms and not letters
    first = _letters(forms[0])
    return any(
        first.startswith(letters[:size]) and _are_initials(letters[size:], forms[1:])
        for size in range(1, len(letters) + 1)
    )


@lru_cache(CACHED)
def agree_as_phrases(few: tuple[Token, ...], more: tuple[Token, ...]) -> bool:
    """Whether they are the same words, but for their division or their initials."""
    forms, words = zip(*more, strict=True)
    has_initials = len(few) == 1 and re.search("['\"].", few[0].form)
    if has_initials and any(_are_initials(_letters(few[0].form), each) for each in (forms, words)):
        return True
    own_forms, own_words = zip(*few, strict=True)
    joined = (
        Token("".join(each), "".join(read).replace(" ", ""))
        for each, read in ((own_forms, own_words), (forms, words))
    )
    one, other = joined
    return one.word == other.word or _spelt_alike(one.form, other.form)


@lru_cache(CACHED)
def likeness(one: Token, other: Token) -> float:
    """From 1 for one form, down to a little under 0 for words without a letter in common."""
    if one.form == other.form:
        return 1
    if agree(one, other):
        return 0.8
    shorter, longer = sorted([one.form, other.form], key=len)
    if len(shorter) > 2 and longer.endswith(shorter):  # with a prefix, or joined to the word before
        return 0.7
    return 0.8 * Indel.normalized_similarity(shorter, longer) - 0.2
