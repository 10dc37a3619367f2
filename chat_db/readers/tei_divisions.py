"""The chapters of a TEI text, their names, and the siglum in their ids."""

import re
from collections import Counter
from collections.abc import Iterator

from chat_db.readers.names import HEBREW
from chat_db.readers.xmltree import XML, Element, name

_DIVISION = re.compile("div[0-7]?|surface(?:Grp)?")
_CHAPTER = re.compile("chapter|chap|perek|pereq|responsum|teshuvah?|siman", re.IGNORECASE)
_LARGER = re.compile("book|part|volume|tractate|masse(?:ch|kh)et|order|seder", re.IGNORECASE)
_SMALLER = re.compile("mishnah?|hala[ck]h?ah?|verse|paragraph|seif", re.IGNORECASE)
_PAGE = re.compile("page|folio|fol|leaf|column", re.IGNORECASE)
_ID = re.compile(r"([^.]+)\.([0-9].*)")  # siglum and passage
_NO_SIGLUM = re.compile(
    r"(?:(?i:ch|cap|div|sec|sect|section|pt|bk|vol|par|id|no|text|body)|[cdfnps])[0-9]?"
    rf"|(?i:{_CHAPTER.pattern}|{_LARGER.pattern}|{_SMALLER.pattern}|{_PAGE.pattern})[-_]?[0-9]*"
)
_YIDDISH = re.compile(r"(?:yi|yid|ydd)\b", re.IGNORECASE)


def has_hebrew(element: Element) -> bool:
    return any(map(HEBREW.search, element.itertext()))


class Divisions:
    """`passages` has each division down to the chapter. Text between chapters is that of the one around them."""

    def __init__(self, bodies: list[Element]) -> None:
        everything = [each for body in bodies for each in body.iter() if _DIVISION.fullmatch(name(each))]
        self.siglum = _siglum(everything)
        self.parallel = dict.fromkeys(_parallel(everything, bodies))
        self._milestones = _milestones(bodies, everything)
        self.passages = dict(each for body in bodies for each in self._within(body, None))

    def opened_by(self, milestone: Element, division: Element) -> str | None:
        """The passage that starts at a milestone, if one does."""
        number = self._milestones.get(milestone)
        return number and _under(self.passages[division], number)

    def _within(self, element: Element, passage: str | None) -> Iterator[tuple[Element, str | None]]:
        yield element, passage
        inner = [
            child for child in element if _DIVISION.fullmatch(name(child)) and child not in self.parallel
        ]
        if name(element) in ("div3", "surface") or _is(_CHAPTER, element):
            return
        if name(element) != "body" and all(_is(_SMALLER, child) for child in inner):
            return
        for place, child in enumerate(inner, 1):
            if self._milestones and (_is(_PAGE, child) or _is(_SMALLER, child) or name(child) == "surface"):
                continue  # the chapters run across these
            by_id, number = _ID.fullmatch(child.get(f"{XML}id", "")), child.get("n", "").strip()
            is_wrapper = child.get("type") == "edition" or name(child).startswith("surface")
            if by_id and (self.siglum or not number):
                yield from self._within(child, by_id[2] if self.siglum else _under(passage, by_id[2]))
            elif number:
                yield from self._within(child, _under(passage, number))
            elif len(inner) == 1 and (is_wrapper or self._milestones or child.find("{*}div") is not None):
                yield from self._within(child, passage)
            else:
                yield from self._within(child, f"{passage}.{place}" if passage else str(place))


def _under(passage: str | None, number: str) -> str:
    return number if not passage or number.startswith(f"{passage}.") else f"{passage}.{number}"


def _is(kind: re.Pattern[str], element: Element) -> bool:
    return any(kind.fullmatch(element.get(attribute, "")) for attribute in ("type", "subtype", "unit"))


def _siglum(divisions: list[Element]) -> str | None:
    """What the ids start with, but for a slip, unless that is a word for a division."""
    starts = Counter(found[1] for each in divisions if (found := _ID.fullmatch(each.get(f"{XML}id", ""))))
    start, count = starts.most_common(1)[0] if starts else ("", 0)
    return start if 3 * count >= 2 * starts.total() > 0 and not _NO_SIGLUM.fullmatch(start) else None


def _parallel(divisions: list[Element], bodies: list[Element]) -> Iterator[Element]:
    """Translations, and what stands beside an edition, as in EpiDoc. Editions numbered apart are its parts."""
    foreign = [
        each
        for each in divisions
        if each.get("type") in ("translation", "apparatus") or _YIDDISH.match(each.get(f"{XML}lang", ""))
    ]
    letters = [
        sum(len(HEBREW.findall("".join(each.itertext()))) for each in part) for part in (foreign, bodies)
    ]
    if foreign and letters[0] < letters[1]:  # else it is the text, as a Targum is
        yield from foreign
    editions = [each for each in divisions if each.get("type") == "edition" and has_hebrew(each)]
    for parent in dict.fromkeys(each.getparent() for each in editions):
        first = next(each for each in editions if each.getparent() is parent)
        for other in (each for each in parent if _DIVISION.fullmatch(name(each)) and each is not first):
            is_alike = all(other.get(key) == first.get(key) for key in ("type", "subtype"))
            if other.get("type") and not (is_alike and other.get("n") != first.get("n")):
                yield other


def _milestones(bodies: list[Element], divisions: list[Element]) -> dict[Element, str]:
    """The number of each chapter that a milestone opens, after that of its book. Divisions go before them."""
    if any(name(each) == "div3" or _is(_CHAPTER, each) for each in divisions):
        return {}
    numbers: dict[Element, str] = {}
    books: dict[str, str] = {}
    count = 0
    for milestone in (each for body in bodies for each in body.iter("{*}milestone")):
        number = milestone.get("n", "").strip()
        if _is(_LARGER, milestone):
            books[milestone.get("unit", "")], count = number, 0
            numbers[milestone] = ".".join(books.values())
        elif _is(_CHAPTER, milestone):
            count += 1
            numbers[milestone] = _under(".".join(books.values()), number or str(count))
    return numbers if any(_is(_CHAPTER, each) for each in numbers) else {}
