"""What a Word document's styles and numbering say of a paragraph or a run."""

import re
from collections import defaultdict

from chat_db.readers.xmltree import Element

_DEEPEST = 10  # styles that are based on one another


class Styles:
    def __init__(self, parts: list[Element]) -> None:
        self._styles, self._lists, self._schemes = (
            {_attribute(each, key): each for part in parts for each in part.iterfind(f"{{*}}{tag}")}
            for tag, key in (("style", "styleId"), ("num", "numId"), ("abstractNum", "abstractNumId"))
        )
        self._stated: dict[tuple[str | None, str], str | None] = {}
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)

    def _lineage(self, style: str | None) -> list[Element]:
        found: list[Element] = []
        while style in self._styles and len(found) < _DEEPEST:
            found.append(self._styles[style])
            style = value(found[-1], "basedOn")
        return found

    def _of(self, style: str | None, path: str) -> str | None:
        """A property of a style, or of the nearest that it is based on."""
        if (style, path) not in self._stated:
            values = (value(each, path) for each in self._lineage(style))
            self._stated[style, path] = next((each for each in values if each is not None), None)
        return self._stated[style, path]

    def name(self, style: str | None) -> str:
        return (self._of(style, "name") or "").lower()

    def hides(self, run: Element, paragraph_style: str | None) -> bool:
        """Whether it is hidden or struck through. Two styles that both say so cancel out."""
        styles = (paragraph_style, value(run, "rPr/rStyle"))
        for path in ("rPr/vanish", "rPr/strike", "rPr/dstrike"):
            direct = value(run, path)
            if sum(is_on(self._of(each, path)) for each in styles) == 1 if direct is None else is_on(direct):
                return True
        return False

    def raises(self, run: Element, paragraph_style: str | None) -> bool:
        styled = (self._of(each, "rPr/vertAlign") for each in (value(run, "rPr/rStyle"), paragraph_style))
        return next(filter(None, [value(run, "rPr/vertAlign"), *styled]), None) == "superscript"

    def level(self, paragraph: Element) -> int:
        """The level of a heading, the title being 1; 0 for body text."""
        for each in [paragraph, *self._lineage(value(paragraph, "pPr/pStyle"))]:
            if named := re.fullmatch("heading ([1-9])|title", (value(each, "name") or "").lower()):
                return int(named[1] or 0) + 1
            if (outline := value(each, "pPr/outlineLvl")) is not None:
                return int(outline) + 2 if re.fullmatch("[0-8]", outline) else 0
        return 0

    def next_number(self, paragraph: Element) -> str:
        """The number that Word gives a paragraph, in digits; empty if it has none. Call it once for each."""
        style = value(paragraph, "pPr/pStyle")
        chosen, depth = (
            value(paragraph, path) or self._of(style, path) or "0"
            for path in ("pPr/numPr/numId", "pPr/numPr/ilvl")
        )
        if chosen == "0" or not depth.isdecimal():
            return ""
        counts = {level: count for level, count in self._counts[chosen].items() if level <= int(depth)}
        self._counts[chosen] = counts
        counts[int(depth)] = counts.get(int(depth), self._start(chosen, depth) - 1) + 1
        return str(counts[int(depth)])

    def _start(self, chosen: str, depth: str) -> int:
        own = self._lists.get(chosen)
        scheme = None if own is None else self._schemes.get(value(own, "abstractNumId") or "")
        levels = (level for each in (own, scheme) if each is not None for level in each)
        starts = (
            value(level, "startOverride") or value(level, "start") or ""
            for level in levels
            if _attribute(level, "ilvl") == depth
        )
        return int(next((each for each in starts if each.isdecimal()), 1))


def value(element: Element, path: str) -> str | None:
    """Empty for a property that is there without one."""
    found = element.find("{*}" + path.replace("/", "/{*}"))
    return None if found is None else _attribute(found, "val")


def is_on(switch: str | None) -> bool:
    return switch not in (None, "0", "false", "off")


def _attribute(element: Element, wanted: str) -> str:
    return next((text for key, text in element.attrib.items() if key.endswith("}" + wanted)), "")
