"""TEI: a chapter is a document, and its text is what the first scribe wrote."""

import re
from collections import Counter
from collections.abc import Iterator

from chat_db.errors import ChatDbError
from chat_db.readers.model import Book, Document, ReadOptions
from chat_db.readers.names import some
from chat_db.readers.tei_hand import XML_ID, FirstHand
from chat_db.readers.tei_spacing import settle_spacing
from chat_db.readers.xmltree import Element, name, parse_xml

_DIVISION = re.compile("div[0-7]?")
_CHAPTER = re.compile("chapter|chap|perek|pereq|responsum|teshuvah?|siman", re.IGNORECASE)
_SMALLER = re.compile("mishnah?|hala[ck]h?ah?|verse|paragraph|seif", re.IGNORECASE)
_ID = re.compile(r"([^.]+)\.([0-9].*)")  # siglum and passage


def read(data: bytes, options: ReadOptions) -> Book:
    root = parse_xml(data)
    if name(root) == "teiCorpus" and len(root.findall(".//{*}TEI")) > 1:
        raise ChatDbError("It is a teiCorpus of several texts. Save each TEI element as a file of its own.")
    bodies = [body for body in root.iter("{*}body") if next(body.iterancestors("{*}body"), None) is None]
    if not name(root).lower().startswith("tei") or not bodies:
        raise ChatDbError("It is XML, but not TEI with a <body>. Save its text as TEI or as plain text.")
    if any(body.find(".//{*}include") is not None for body in bodies):
        raise ChatDbError("It includes other files, which are not followed. Save it with their text in it.")

    divisions = {division: passage for body in bodies for division, passage in _divisions(body, None)}
    hand = FirstHand(root)
    texts, expansions = [], []
    for index, division in enumerate(divisions):
        text, pairs = hand.read(division, leave=divisions)
        texts.append(text)
        expansions += [(index, abbr, expan) for abbr, expan in pairs]
    documents = [Document(*each) for each in zip(settle_spacing(texts), divisions.values(), strict=True)]
    sigla = Counter(found[1] for each in divisions if (found := _ID.fullmatch(each.get(XML_ID, ""))))
    labels = {"witness": sigla.most_common(1)[0][0]} if sigla else {}
    return Book(documents, labels, expansions, _notes(root, documents, hand))


def _divisions(element: Element, passage: str | None) -> Iterator[tuple[Element, str | None]]:
    """An element and the divisions in it down to the chapter. Text between chapters is its division's."""
    yield element, passage
    inner = [child for child in element if _DIVISION.fullmatch(name(child))]
    if name(element) == "div3" or _is(_CHAPTER, element):
        return
    if name(element) != "body" and all(_is(_SMALLER, child) for child in inner):
        return
    for place, child in enumerate(inner, 1):
        if by_id := _ID.fullmatch(child.get(XML_ID, "")):
            yield from _divisions(child, by_id[2])
        elif number := child.get("n", "").strip():
            is_whole = not passage or number.startswith(f"{passage}.")
            yield from _divisions(child, number if is_whole else f"{passage}.{number}")
        elif len(inner) == 1 and child.find("{*}div") is not None:  # a wrapper, which others may lack
            yield from _divisions(child, passage)
        else:
            yield from _divisions(child, f"{passage}.{place}" if passage else str(place))


def _is(kind: re.Pattern[str], division: Element) -> bool:
    return any(kind.fullmatch(division.get(attribute, "")) for attribute in ("type", "subtype"))


def _notes(root: Element, documents: list[Document], hand: FirstHand) -> list[str]:
    notes = []
    passages = Counter(each.passage for each in documents if each.text)
    if twice := [passage for passage, count in passages.items() if passage and count > 1]:
        notes.append(f"More than one division is numbered {some(twice)}.")
    if any(re.search("[א-ת]", "".join(part.itertext())) for part in root.iter("{*}front", "{*}back")):
        notes.append("Its <front> and <back> are not read.")
    if hand.editors_alone:
        notes.append(
            f"In {hand.editors_alone:,} places it gives the editor's reading (expan, reg or corr) "
            "without the scribe's. Those words are left out."
        )
    return notes
