"""The running text of a TEI element as its first scribe left it."""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from chat_db.readers.ocr import ASIDE
from chat_db.readers.tei_apparatus import Apparatus
from chat_db.readers.tei_divisions import Divisions
from chat_db.readers.tei_hands import CHANGES, Hands, shift
from chat_db.readers.tei_spacing import (
    JOIN,
    LIKELY_JOIN,
    LIKELY_SPACE,
    beside_text,
    between_tags,
    edges,
    is_indented,
    may_be_a_word,
    settle_spacing,
)
from chat_db.readers.xmltree import XML, Element, name

_EDITORS = {"expan", "reg", "corr"}
_UNSEEN = {
    "supplied",
    "ex",
    "metamark",
    "listTranspose",
    "desc",
    "certainty",
    "index",
    "rt",
    "wit",
    "witDetail",
}
_ASIDES = {"note", "surplus"}  # these may stand inside a word
_PARTING = {"label", "fw", "head", "trailer", "pc", "gap", "space", "figure", "speaker", "listApp"}
_BREAKS = {"lb", "pb", "cb", "gb", "milestone"}
_ONE_WORD = {"w", "abbr", "c", "am", "g", "orig", "sic", "subst", "expan"}
_PREFIX = re.compile("ו[בדהכלמש]|[א-ת]")
_LOSS = re.compile(
    "^$|damag|lost|loss|illegib|lacun|missing|fade|torn|tear|hole|stain|eras|cut|trim", re.IGNORECASE
)


@dataclass
class Chapter:
    passage: str | None
    pieces: list[str] = field(default_factory=list)  # with their spacing still to settle
    pairs: list[tuple[str, str]] = field(default_factory=list)  # each abbreviation with its expansion
    losses: list[int] = field(
        default_factory=list
    )  # the pieces before which some of the scribe's text is lost

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    def with_losses(self, settled: str) -> str:
        """Its settled text, with an ellipsis after each word in or after which something is lost."""
        if not self.losses or not (words := list(re.finditer(r"\S*[א-ת]\S*", settled))):
            return settled
        before = [0, *accumulate(map(_letters, self.pieces))]
        ends = [0, *accumulate(_letters(word[0]) for word in words)]
        after = sorted({min(bisect_left(ends, before[piece]), len(words)) for piece in self.losses})
        cuts = [0, *(words[each - 1].end() if each else 0 for each in after), len(settled)]
        return " … ".join(settled[start:end].strip(" ") for start, end in pairwise(cuts)).strip()


def _letters(text: str) -> int:
    return len(re.findall("[א-ת]", text))


class RunningText:
    """Follows the first scribe's own additions and deletions, and neither later hands nor the editor."""

    def __init__(self, divisions: Divisions, hands: Hands, apparatus: Apparatus, witness: str) -> None:
        self._divisions, self._hands, self._apparatus, self._witness = divisions, hands, apparatus, witness
        root = next(iter(divisions.passages)).getroottree()
        self._ids = {
            each.get(f"{XML}id") for each in root.iter("{*}anchor", "{*}lb", "{*}pb", "{*}milestone")
        }
        self._chapters: list[Chapter] = []
        self._division, self._chapter = root.getroot(), Chapter(None)
        self._pieces: list[str] = []
        self._silent_until: str | None = None
        self._hand = ""
        self._is_lacking = apparatus.starts_late(witness)
        self._is_pairing = False
        self.omitted: Counter[str] = Counter()  # places that only the editor has, and words of another hand

    def read(self, bodies: list[Element]) -> list[Chapter]:
        """A division's text is that outside the divisions in it, parted at the milestones of chapters."""
        for body in bodies:
            self._read_division(body)
        return self._chapters

    def _read_division(self, division: Element) -> None:
        outer = self._division, self._chapter
        self._division = division
        self._open(self._divisions.passages[division])
        self._plain(division, in_word=False)
        self._division, self._chapter = outer
        self._pieces = self._chapter.pieces

    def _open(self, passage: str | None) -> None:
        self._chapter = Chapter(passage)
        self._chapters.append(self._chapter)
        self._pieces = self._chapter.pieces

    def _lose(self) -> None:
        if not self._is_pairing:
            self._chapter.losses.append(len(self._pieces))

    @property
    def _is_silent(self) -> bool:
        return bool(self._silent_until) or self._is_lacking or not self._hands.is_first(self._hand)

    def _content(self, element: Element, in_word: bool) -> None:
        in_word = in_word or name(element) in _ONE_WORD
        self._text(element.text, element, None, next(iter(element), None), in_word)
        for before in element:
            self._element(before, in_word)
            self._text(before.tail, element, before, before.getnext(), in_word)

    def _text(
        self, text: str | None, parent: Element, before: Element | None, after: Element | None, in_word: bool
    ) -> None:
        if not text:
            return
        words = text.split()
        if self._is_silent:
            if words and not self._silent_until:
                self._lose()
            self.omitted["hand"] += 0 if self._hands.is_first(self._hand) else len(words)
            self._pieces.append("" if self._silent_until else " ")
            return
        if not words:
            is_layout = "\n" in text or name(parent) == "w"
            self._pieces.append(between_tags(parent, before, after, in_word) if is_layout else " ")
            return
        lead, trail = text[: text.index(words[0])], text[len(text.rstrip()) :]
        self._pieces += [
            beside_text(lead, parent, before),
            " ".join(words),
            beside_text(trail, parent, after),
        ]

    def _element(self, element: Element, in_word: bool) -> None:
        kind = name(element)
        self._follow_marks(element)
        is_unread = kind in ("gap", "supplied") or (
            kind == "unclear" and not _letters("".join(element.itertext()))
        )
        if is_unread and _LOSS.search(element.get("reason", "")) and not self._silent_until:
            self._lose()
        if (left := self._what_it_leaves(element, in_word)) is not None:
            self._pieces.append(left)
            for inner in element.iterdescendants():
                self._follow_marks(inner)
        elif element in self._divisions.passages:
            self._pieces.append("\n")
            self._read_division(element)
        elif kind in _BREAKS:
            joins = element.get("break") == "no" or element.get("type") in ("inWord", "worddiv")
            self._pieces.append(JOIN if joins or (in_word and element.get("break") != "yes") else " ")
        elif kind == "app":
            readings = self._apparatus.readings(element, self._witness)
            for reading in sorted(readings, key=lambda each: not self._is_first(each))[:1]:
                self._content(reading, in_word)
        elif kind == "choice" or element.get("type") == "altChar" or _excludes_own_letters(element):
            self._alternative(element, in_word)
        elif kind in _EDITORS:
            self._editors(element)
        else:
            self._plain(element, in_word)

    def _what_it_leaves(self, element: Element, in_word: bool) -> str | None:
        """The spacing that stands for an element whose words are not read; None if they are."""
        kind = name(element)
        if kind in _UNSEEN or element.get("type") == "qere":
            return " " if kind == "supplied" and len("".join(element.itertext()).split()) > 1 else ""
        if self._is_struck_or_later(element):
            return "".join(edges(element))
        if element in self._divisions.parallel or _is_margin(element):
            return "\n"
        if kind in _PARTING or (kind == "bibl" and name(element.getparent()) == "cit"):
            return "" if in_word else LIKELY_SPACE if kind == "pc" else " "
        if kind in _ASIDES:
            return "" if in_word else LIKELY_JOIN
        return None

    def _plain(self, element: Element, in_word: bool) -> None:
        start, end = edges(element)
        outer, own = self._hand, None if name(element) in CHANGES else element.get("hand")
        self._hand = own or outer
        self._pieces.append(start)
        self._content(element, in_word)
        self._pieces.append(end)
        if own:
            self._hand = outer

    def _follow_marks(self, element: Element) -> None:
        """Empty elements change what holds for the text after them."""
        if self._silent_until and element.get(f"{XML}id") == self._silent_until:
            self._silent_until = None
        if name(element) == "handShift":
            self._hand = shift(element) or self._hand
        if (breaks_off := self._apparatus.breaks_off(element, self._witness)) is not None:
            self._is_lacking = breaks_off
            self._lose()
            self._pieces.append(" ")
        if passage := self._divisions.opened_by(element, self._division):
            self._open(passage)

    def _is_struck_or_later(self, element: Element) -> bool:
        kind = name(element)
        if kind in ("add", "addSpan"):
            hidden = not self._is_first(element) or element.get("type") in ("comm", "gloss")
        elif kind in ("del", "delSpan"):
            restored = name(element.getparent()) == "restore" and self._is_first(element.getparent())
            hidden = self._is_first(element) and not restored
        else:
            return False
        if hidden and (end := element.get("spanTo", "").lstrip("#")) in self._ids:
            self._silent_until = end
        return hidden

    def _is_first(self, change: Element) -> bool:
        hand = change.get("hand")
        if hand is None and name(change.getparent()) in ("subst", "mod"):
            hand = change.getparent().get("hand")
        return self._hands.is_first(hand or "")

    def _alternative(self, element: Element, in_word: bool) -> None:
        """One of several readings: the scribe's, or the first where the letters are in doubt."""
        readings = [each for each in element if name(each) not in _EDITORS | _ASIDES | _UNSEEN]
        if not readings:
            if len(element):
                self._editors(element[0])
            else:
                self._content(element, in_word)
            return
        reading = next((each for each in readings if each.get("type") != "qere"), readings[0])
        start = end = ""
        if name(element) == "choice" and not in_word and (name(reading) == "abbr" or may_be_a_word(reading)):
            start = end = LIKELY_JOIN
            if is_indented(element):
                start, end = (
                    "" if self._follows_a_prefix() else " ",
                    " " if name(reading) == "abbr" else LIKELY_SPACE,
                )
        self._pieces.append(start)
        self._element(reading, in_word)
        self._pieces.append(end)
        if name(reading) == "abbr" and (expan := element.find("{*}expan")) is not None:
            self._pair(reading, expan)

    def _follows_a_prefix(self) -> bool:
        return bool(_PREFIX.fullmatch(re.split(r"\s", "".join(self._pieces[-12:]))[-1]))

    def _editors(self, element: Element) -> None:
        """An editor's reading outside the usual pair. An `expan` may wrap the scribe's own letters."""
        neighbours = (element.getparent(), element.getprevious())
        abbr = next((each for each in neighbours if each is not None and name(each) == "abbr"), None)
        if name(element) == "expan" and abbr is not None:
            self._pair(abbr, element)
        elif name(element) == "expan" and any(name(child) in ("ex", "abbr") for child in element):
            self._content(element, in_word=True)
            self._pair(element, element)
        elif name(element) in _EDITORS and "".join(element.itertext()).strip():
            self.omitted["editor"] += 1

    def _pair(self, abbr: Element, expan: Element) -> None:
        if self._is_silent or self._is_pairing:
            return
        pieces, self._pieces, self._is_pairing = self._pieces, [], True
        self._written(abbr)
        short = "".join(self._pieces)
        self._pieces = []
        self._expanded(expan)
        short, full = settle_spacing([short, "".join(self._pieces)])
        self._pieces, self._is_pairing = pieces, False
        if short and full:
            self._chapter.pairs.append((short, full))

    def _written(self, abbr: Element) -> None:
        self._text(abbr.text, abbr, None, next(iter(abbr), None), in_word=True)
        for child in abbr:
            if name(child) not in _EDITORS:
                self._element(child, in_word=True)
            self._text(child.tail, abbr, child, child.getnext(), in_word=True)

    def _expanded(self, expan: Element) -> None:
        self._text(expan.text, expan, None, next(iter(expan), None), in_word=True)
        for child in expan:
            if name(child) in ("ex", "abbr", "supplied"):
                self._expanded(child)
            elif name(child) not in ("am", *_EDITORS):
                self._element(child, in_word=True)
            self._text(child.tail, expan, child, child.getnext(), in_word=True)


def _is_margin(element: Element) -> bool:
    return name(element) in ("zone", "line") and bool(ASIDE.search(element.get("type", "")))


def _excludes_own_letters(element: Element) -> bool:
    """Whether an `unclear` lists its letters as alternatives to each other."""
    excluded = element.get("exclude", "").replace("#", "").split()
    return len(element) > 1 and all(child.get(f"{XML}id") in excluded for child in element)
