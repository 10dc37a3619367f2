"""ALTO and PAGE, as OCR programs export them: the main text of each page, in reading order."""

import re
from collections.abc import Iterator

from chat_db.readers.model import Book, Document
from chat_db.readers.xmltree import Element, name

# The kinds of region of PAGE, Transkribus and SegmOnto that are no running text
ASIDE = re.compile(
    "margin|note|header|footer|running|page.?n|numbering|catch.?word|signature|quire|stamp|toc-|paratext",
    re.IGNORECASE,
)
_BROKEN_WORD = re.compile("[¬⸗\u00ad][ \t]*\n")
_STRUCK = re.compile(r"textStyle\s*\{(?=[^}]*strikethrough:\s*true)offset:\s*([0-9]+);\s*length:\s*([0-9]+)")


def parse(root: Element) -> Book:
    pages = list(root.iter("{*}Page"))
    tags = {tag.get("ID"): tag.get("LABEL", "") for tag in root.iterfind("{*}Tags/*")}
    documents, asides = [], False
    for number, page in enumerate(pages, 1):
        if name(root) == "alto":
            lines = [(line, _alto_text(line)) for line in _alto_lines(page, root)]
        else:
            lines = [(line, _page_text(line)) for line in _page_lines(page)]
        main = [text for line, text in lines if text and not _is_aside(line, tags)]
        asides = asides or len(main) < sum(bool(text) for _, text in lines)
        passage = page.get("PHYSICAL_IMG_NR", str(number)) if len(pages) > 1 else None
        documents.append(Document(_BROKEN_WORD.sub("", "\n".join(main)), passage))
    notes = ["Margins, notes, running heads and page numbers are left out."] if asides else []
    return Book(documents, notes=notes, is_page=len(pages) < 2)


def _is_aside(line: Element, tags: dict[str, str]) -> bool:
    for part in [line, *line.iterancestors()]:
        kinds = [tags.get(tag, "") for tag in part.get("TAGREFS", "").split()]
        kinds += re.findall(r"structure\s*\{[^}]*type:([^;}]*)", part.get("custom", ""))
        if name(part).endswith("Margin") or ASIDE.search(" ".join([part.get("type", ""), *kinds])):
            return True
    return False


def _alto_lines(page: Element, root: Element) -> list[Element]:
    """By the `ReadingOrder`, else along the chains of `IDNEXT`, else as they stand."""
    by_id = {each.get("ID"): each for each in page.iter() if each.get("ID")}
    references = (each.get("REF", "").split() for each in root.iterfind("{*}ReadingOrder//*"))
    order = [by_id[each] for several in references for each in several if each in by_id]
    following = {each.get("IDNEXT") for each in by_id.values()}
    for block in page.iter("{*}TextBlock", "{*}ComposedBlock"):
        if block.get("ID", "") not in following:
            chain = {block: None}
            while (block := by_id.get(block.get("IDNEXT"))) is not None and block not in chain:
                chain[block] = None
            order += chain
    lines = (line for part in [*order, page] for line in _lines_of(part))
    return list(dict.fromkeys(lines))


def _lines_of(part: Element) -> Iterator[Element]:
    return part.iterancestors("{*}TextLine") if name(part) == "String" else part.iter("{*}TextLine")


def _alto_text(line: Element) -> str:
    words = [word for word in line.iter("{*}String") if "strikethrough" not in word.get("STYLE", "")]
    text = " ".join(word.get("CONTENT", "") for word in words).strip()
    is_broken = line.find("{*}HYP") is not None or (words and words[-1].get("SUBS_TYPE") == "HypPart1")
    return text.rstrip("-־¬=") + "¬" if is_broken else text


def _page_lines(page: Element) -> list[Element]:
    """By the `ReadingOrder`, and then the rest. A region whose lines have no text stands for them."""
    by_id = {each.get("id"): each for each in page.iter() if each.get("id")}
    references = (each for order in page.iter("{*}ReadingOrder") for each in _in_order(order))
    regions = [by_id[each.get("regionRef")] for each in references if each.get("regionRef") in by_id]
    lines = (
        part
        for region in [*regions, page]
        for part in _in_order(region)
        if name(part) == "TextLine" or (name(part) == "TextRegion" and _stands_alone(part))
    )
    return list(dict.fromkeys(lines))


def _stands_alone(region: Element) -> bool:
    return not any(map(_page_text, region.iterdescendants("{*}TextLine", "{*}TextRegion")))


def _in_order(element: Element) -> Iterator[Element]:
    yield element
    for child in sorted(element, key=_index) if name(element) != "TextLine" else []:
        yield from _in_order(child)


def _index(element: Element) -> float:
    index = re.search(r"readingOrder\s*\{\s*index:\s*([0-9]+)", element.get("custom", ""))
    stated = element.get("index", index[1] if index else "")
    return int(stated) if stated.isdecimal() else float("inf")


def _page_text(part: Element) -> str:
    """The first of its transcriptions, or else those of its words."""
    texts = [each.findtext("{*}Unicode") or "" for each in sorted(part.findall("{*}TextEquiv"), key=_index)]
    text = texts[0] if texts else ""
    for offset, length in (map(int, span) for span in _STRUCK.findall(part.get("custom", ""))):
        text = text[:offset] + "\0" * len(text[offset : offset + length]) + text[offset + length :]
    return (text or " ".join(map(_page_text, part.findall("{*}Word")))).replace("\0", "").strip()
