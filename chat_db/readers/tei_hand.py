"""The running text of a TEI element as its first scribe left it."""

import re
from collections.abc import Container

from chat_db.readers.tei_spacing import JOIN, LIKELY_JOIN, LIKELY_SPACE, settle_spacing
from chat_db.readers.xmltree import Element, name

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"

_EDITORS = {"expan", "reg", "corr"}
_UNSEEN = {"supplied", "ex", "metamark", "listTranspose", "desc", "certainty", "index", "witDetail", "rt"}
_ASIDES = {"note", "surplus"}  # these may stand inside a word
_PARTING = {"label", "fw", "head", "trailer", "pc", "gap", "space", "figure", "speaker"}
_BREAKS = {"lb", "pb", "cb", "milestone"}
_LINES = {"ab", "p", "l", "lg", "item", "row", "cell", "div", "div4", "div5", "div6", "div7"}
_ALTERNATIVES = {"choice", "app", "rdgGrp"}
_ONE_WORD = {"w", "abbr", "c", "am", "g", "orig", "sic", "subst", "expan"}
_LETTERS = {"c", "g", "damage", "unclear"}
_CHANGES = {"add", "del", "subst", "supplied"}
_FIRST = re.compile(r"(?:.*[#.])?(?:h?1|1h|m1|hand_?1|first|main)|#?", re.IGNORECASE)
_PREFIX = re.compile("ו[בדהכלמש]|[א-ת]")


class FirstHand:
    """Follows the first scribe's own additions and deletions, and neither later hands nor the editor."""

    def __init__(self, root: Element) -> None:
        self._first = {
            note.get(XML_ID)
            for note in root.iter("{*}handNote")
            if note.get("scribe", "").lower() in ("first", "main") or note.get("scope") == "sole"
        }
        self._ids = {each.get(XML_ID) for each in root.iter("{*}anchor", "{*}lb", "{*}pb", "{*}milestone")}
        self._pieces: list[str] = []
        self._pairs: list[tuple[str, str]] = []
        self._leave: Container[Element] = ()
        self._silent_until: str | None = None
        self._is_pairing = False
        self.editors_alone = 0

    def read(self, division: Element, leave: Container[Element]) -> tuple[str, list[tuple[str, str]]]:
        """The text with its spacing still to settle, and each abbreviation with its expansion."""
        self._pieces, self._pairs, self._leave = [], [], leave
        self._content(division, in_word=False)
        return "".join(self._pieces), self._pairs

    def _content(self, element: Element, in_word: bool) -> None:
        in_word = in_word or name(element) in _ONE_WORD
        self._text(element.text, element, None, next(iter(element), None), in_word)
        for before in element:
            self._element(before, in_word)
            self._text(before.tail, element, before, before.getnext(), in_word)

    def _text(
        self, text: str | None, parent: Element, before: Element | None, after: Element | None, in_word: bool
    ) -> None:
        if not text or self._silent_until:
            return
        words = text.split()
        if not words:
            is_indented = "\n" in text or name(parent) == "w"
            self._pieces.append(_between_tags(parent, before, after, in_word) if is_indented else " ")
            return
        lead, trail = text[: text.index(words[0])], text[len(text.rstrip()) :]
        self._pieces += [
            _beside_text(lead, parent, before),
            " ".join(words),
            _beside_text(trail, parent, after),
        ]

    def _element(self, element: Element, in_word: bool) -> None:
        kind = name(element)
        if self._silent_until and element.get(XML_ID) == self._silent_until:
            self._silent_until = None
        if kind in _UNSEEN:
            return
        if self._is_struck_or_later(element):
            self._pieces.append(_edge(element))
        elif element in self._leave:
            self._pieces.append("\n")
        elif kind in _BREAKS:
            joins = element.get("break") == "no" or (in_word and element.get("break") != "yes")
            self._pieces.append(JOIN if joins else " ")
        elif kind in _PARTING:
            if not in_word:
                self._pieces.append(LIKELY_SPACE if kind == "pc" else " ")
        elif kind in _ASIDES:
            self._pieces.append("" if in_word else LIKELY_JOIN)
        elif kind in _ALTERNATIVES or element.get("type") == "altChar" or _excludes_own_letters(element):
            self._alternative(element, in_word)
        elif kind in _EDITORS:
            self._editors(element)
        else:
            edge = _edge(element)
            self._pieces.append(JOIN if kind == "am" else edge)
            self._content(element, in_word)
            self._pieces.append(edge)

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
        hand = (hand or "").strip()
        return bool(_FIRST.fullmatch(hand)) or hand.rpartition("#")[2] in self._first

    def _alternative(self, element: Element, in_word: bool) -> None:
        """One of several readings: the scribe's, or the first where the letters are in doubt."""
        readings = [each for each in element if name(each) not in _EDITORS | _ASIDES | _UNSEEN]
        if not readings:
            if len(element):
                self._editors(element[0])
            else:
                self._content(element, in_word)
            return
        reading = next((each for each in readings if name(each) == "lem"), readings[0])
        is_word = name(reading) == "abbr" or _may_be_a_word(reading)
        stands_apart = name(element) == "choice" and is_word and not in_word
        if stands_apart and not self._follows_a_prefix():
            self._pieces.append(" ")
        self._element(reading, in_word)
        if stands_apart:
            self._pieces.append(" " if name(reading) == "abbr" else LIKELY_SPACE)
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
            self.editors_alone += 1

    def _pair(self, abbr: Element, expan: Element) -> None:
        if self._silent_until or self._is_pairing:
            return
        pieces, self._pieces, self._is_pairing = self._pieces, [], True
        self._written(abbr)
        short = "".join(self._pieces)
        self._pieces = []
        self._expanded(expan)
        short, full = settle_spacing([short, "".join(self._pieces)])
        self._pieces, self._is_pairing = pieces, False
        if short and full:
            self._pairs.append((short, full))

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


def _between_tags(parent: Element, before: Element | None, after: Element | None, in_word: bool) -> str:
    """What a line break with nothing but tags on both sides stands for."""
    if in_word:
        return ""
    kinds = {name(each) for each in (before, after) if each is not None}
    if before is None or after is None:
        is_inline = name(parent) in _LETTERS | _CHANGES | {"seg", "hi"}
        return LIKELY_JOIN if is_inline else " "
    if kinds <= _LETTERS and kinds & {"c", "g"}:
        return LIKELY_JOIN
    if kinds <= _LETTERS | _CHANGES | {"metamark"}:
        return LIKELY_JOIN if name(parent) == "seg" else LIKELY_SPACE
    return " "


def _beside_text(space: str, parent: Element, neighbour: Element | None) -> str:
    """What the white space between letters and a tag stands for. A `seg` holds a corrected word."""
    if not space or name(parent) == "w":
        return ""
    if "\n" not in space or neighbour is None or name(neighbour) not in _LETTERS | _CHANGES:
        return " "
    if name(parent) == "abbr":
        return ""
    if name(parent) == "seg":
        own = [parent.text or "", *(child.tail or "" for child in parent)]
        if all(len(text.split()) < 2 for text in own):
            return LIKELY_JOIN
    return LIKELY_SPACE if name(neighbour) in ("add", "unclear") else " "


def _edge(element: Element) -> str:
    """What an element's start and end stand for where the file has no white space."""
    kind = name(element)
    if kind in _LINES:
        return "\n"
    if kind == "w" and not element.get("part"):
        pairs = ((element.getprevious(), element), (element, element.getnext()))
        return " " if any(_are_adjacent_words(*pair) for pair in pairs) else LIKELY_SPACE
    if kind == "seg" and _may_be_a_word(element):
        return LIKELY_SPACE
    return LIKELY_JOIN if kind in ("add", "del") and _may_be_a_word(element) else ""


def _are_adjacent_words(left: Element | None, right: Element | None) -> bool:
    return left is not None and right is not None and name(left) == name(right) == "w" and not left.tail


def _may_be_a_word(element: Element) -> bool:
    return len(re.findall("[א-ת]", "".join(element.itertext()))) > 2


def _excludes_own_letters(element: Element) -> bool:
    """Whether an `unclear` lists its letters as alternatives to each other."""
    excluded = element.get("exclude", "").replace("#", "").split()
    return len(element) > 1 and all(child.get(XML_ID) in excluded for child in element)
