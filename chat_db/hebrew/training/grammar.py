"""The letters that may stand before a root, inside it and after it."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import polars as pl

from chat_db.hebrew.affixes import CLITICS
from chat_db.hebrew.letters import Ints, medial, pack
from chat_db.hebrew.readings import Grammar

_PREFORMATIVES = (
    "- א י ת נ מ ה אי יי תי ני מי הי או יו תו נו מו הו את ית תת נת מת הת אית יית תית נית מית אתו איתו יה מה"
)
_ENDINGS = (
    "- ת ות ית נ ונ נות נית תנ י יות יית וות וי תי ו תמ נו נא ינא ינ יננ יתו תו תונ יתונ אי",
    "- ה ו י כ מ נ נו ני הו כמ כנ המ הנ יו יה יכ ינו יכמ יהמ יהנ א ימ ינ הונ כונ ייהו ינהו והי הא מו נה נכ "
    "כו אי אה יא ייא ייה אנ וי יימ יינ יהונ יכונ ייכו ינונ ננ יכי את או אכ אא כה נת",
)
_WEAK_FIRST = {"נ": ("",), "י": ("", "ו", "יי"), "א": ("", "י", "ו"), "ו": ("וו",)}
_WEAK_MIDDLE = {"ו": ("", "י", "יי", "וו", "א", "אי", "וי", "ויי"), "י": ("יי", ""), "א": ("", "י", "יי")}
_WEAK_LAST = {"ה": ("", "י", "א", "יי", "אי"), "א": ("", "י", "ה")}
_IRREGULAR = {
    "לקח": "קח", "הלכ": "לכ ילכ ולכ וליכ", "נתנ": "ת נת", "סלק": "סק סיק סוק", "יהב": "הב", "אזל": "ז",
    "קומ": "ק", "אמר": "מ", "אכל": "וכיל", "שחה": "שתחו שתחוו",
    "אנש": "אש", "הוה": "ה", "תנה": "ת", "קדמ": "קמ", "אמנ": "אמ",
}  # fmt: skip
INFIXES = {"ש": "ת", "ס": "ת", "צ": "ט", "ז": "ד"}


def build(root_counts: dict[str, float]) -> Grammar:
    """The grammar over an inventory of roots, each with a measure of how common it is."""
    heads = sorted((medial(c) + p, len(c)) for c, p in product(CLITICS, _choices(_PREFORMATIVES)))
    endings = {one + other for one, other in product(*map(_choices, _ENDINGS))}
    spelled = [
        (core, root, pattern) for root in sorted(root_counts) for core, pattern in _cores(root).items()
    ]
    numbers = {pattern: number for number, pattern in enumerate(sorted({each[2] for each in spelled}))}
    head_codes, core_codes = _packed([each[0] for each in heads]), _packed([each[0] for each in spelled])
    by_head, by_core = np.argsort(head_codes, kind="stable"), np.argsort(core_codes, kind="stable")
    return Grammar(
        heads=head_codes[by_head],
        head_clitic_sizes=np.array([size for _, size in heads])[by_head],
        endings=np.sort(_packed(sorted(endings))),
        cores=core_codes[by_core],
        core_roots=_packed([root for _, root, _ in spelled])[by_core],
        core_patterns=np.array([numbers[pattern] for *_, pattern in spelled])[by_core],
        core_ranks=np.array([1 + int(np.log2(1 + root_counts[root])) for _, root, _ in spelled])[by_core],
    )


def _choices(row: str) -> list[str]:
    return [each.strip("-") for each in row.split()]


def _packed(words: list[str]) -> Ints:
    return pack(pl.Series(words))[0]


def _cores(root: str) -> dict[str, str]:
    """Each spelling of a root, and the name of the plainest pattern that gives it."""
    cores: dict[str, str] = {}
    for pattern, name in _patterns(root):
        core = "".join(root[int(each) - 1] if each.isdigit() else each for each in pattern)
        cores.setdefault(core, name)
    for core in _IRREGULAR.get(root, "").split():
        cores.setdefault(core, "irregular")
    cores.pop("", None)
    return cores


def _patterns(root: str) -> Iterator[tuple[str, str]]:
    """Patterns, in which a digit stands for a radical, each with a name that tells the root's class."""
    infixes = ("", INFIXES[root[0]]) if root[0] in INFIXES else ("",)
    if len(root) == 4:
        for infix, one, other, end in product(infixes, ("", "ו", "י"), ("", "ו", "י"), _last(root, "4")):
            yield f"1{infix}{one}23{other}{end}", f"1{infix and 't'}{one}23{other}{end}"
        return
    classes = (root[0], root[1], "=" if root[1] == root[2] else root[2])
    openings = ["1" + infix + vowel for infix in infixes for vowel in ("", "ו", "י")] + ["1א", "1יי"]
    rests = ["2" + vowel + end for end in _last(root, "3") for vowel in ("", "ו", "י") if end or not vowel]
    patterns = [opening + rest for opening, rest in product(openings, rests)]
    patterns += [opening + rest for opening, rest in product(_WEAK_FIRST.get(root[0], ()), rests)]
    for infix in infixes:
        if root[2] != "ה" or root[1] != "ו":
            patterns += [f"1{infix}{middle}3" for middle in _WEAK_MIDDLE.get(root[1], ())]
        else:
            patterns += [f"1{infix}וו{end}" for end in _last(root, "3")]
        if root[1] == "ו":
            patterns += [f"1{infix}233", f"1{infix}23י3"]
        if root[1] == root[2]:
            patterns += [
                f"1{infix}{vowel}2{link}" for vowel in ("", "ו", "י", "יי", "א") for link in ("", "ו")
            ]
    for pattern in patterns:
        plain = pattern.replace("1ת", "1t").replace("1ט", "1t").replace("1ד", "1t")
        lost = [kind if digit not in pattern else "" for digit, kind in zip("123", classes, strict=True)]
        yield pattern, "|".join([plain, *lost, "hollow" * (root[1] == "ו"), "final" * (root[2] == "ה")])


def _last(root: str, digit: str) -> tuple[str, ...]:
    return (digit, *_WEAK_LAST.get(root[-1], ()))
