"""Word's .docx: the body as it reads with tracked changes accepted, without notes, headers or comments."""

import re
import zipfile
from collections.abc import Iterator

from chat_db.errors import ChatDbError
from chat_db.readers.model import Book, ReadOptions
from chat_db.readers.splitting import Block, split
from chat_db.readers.storage import explained, open_package
from chat_db.readers.word_styles import Styles, is_on, value
from chat_db.readers.xmltree import Element, name, parse_xml

# Struck and moved text, the readings above a word, text boxes and the second copy that Word keeps of them
_NOT_TEXT = {"del", "moveFrom", "rt", "pPr", "rPr", "txbxContent", "Fallback"}
_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " "}
_NOTE_MARKS = ("{*}footnoteReference", "{*}endnoteReference")
_APPARATUS = re.compile(r"toc (?:[1-9]|heading)|(?:footnote|endnote|annotation) (?:text|reference)")


def read(data: bytes, options: ReadOptions) -> Book:
    package = open_package(data)
    with explained():
        body = parse_xml(package.read(_main_part(package)))
        parts = [f"word/{part}.xml" for part in ("styles", "numbering")]
        styles = Styles([parse_xml(package.read(part)) for part in parts if part in package.namelist()])
    if name(body) != "document":
        raise ChatDbError("It is no Word document. Open it and save it as .docx.")
    if body.find(".//{*}altChunk") is not None:
        raise ChatDbError("Part of its text is an embedded file. Open it in Word and save it again.")
    book = split(list(_blocks(body, styles)), options)
    if any(text.text for box in body.iter("{*}txbxContent") for text in box.iter("{*}t")):
        book.notes.append("Its text boxes are not read. Move their text into the body if it belongs there.")
    return book


def _blocks(body: Element, styles: Styles) -> Iterator[Block]:
    """A paragraph whose mark was deleted runs on into the next. A heading without words is named by its number."""
    text = ""
    for paragraph in _paragraphs(body):
        style = value(paragraph, "pPr/pStyle")
        if not _APPARATUS.fullmatch(styles.name(style)):
            text += "".join(_text(paragraph, style, styles))
            if all(value(paragraph, f"pPr/rPr/{mark}") is None for mark in ("del", "moveFrom")):
                level, number = styles.level(paragraph), styles.next_number(paragraph)
                yield Block(number if level and not text.strip() else text, level)
                text = ""
    yield Block(text)


def _main_part(package: zipfile.ZipFile) -> str:
    links = parse_xml(package.read("_rels/.rels"))
    targets = (link.get("Target", "") for link in links if link.get("Type", "").endswith("/officeDocument"))
    return next(targets, "").lstrip("/")


def _paragraphs(element: Element) -> Iterator[Element]:
    for child in element:
        if name(child) == "p":
            yield child
        elif _may_hold_text(child):
            yield from _paragraphs(child)


def _may_hold_text(element: Element) -> bool:
    """A field of a form shows its prompt until it is filled in."""
    kind = name(element)
    return kind not in _NOT_TEXT and not (kind == "sdt" and is_on(value(element, "sdtPr/showingPlcHdr")))


def _text(element: Element, style: str | None, styles: Styles) -> Iterator[str]:
    for child in element:
        kind = name(child)
        if kind == "t":
            yield child.text or ""
        elif kind in _MARKS:
            yield _MARKS[kind]
        elif kind == "r" and (styles.hides(child, style) or _is_note_mark(child, styles)):
            continue
        elif kind == "r" and styles.raises(child, style):
            raised = "".join(_text(child, style, styles))
            yield f" {raised} " if re.search("[א-ת]", raised) else raised  # a mark, no part of its neighbour
        elif _may_hold_text(child):
            yield from _text(child, style, styles)


def _is_note_mark(run: Element, styles: Styles) -> bool:
    """In Hebrew books, a footnote's mark is often a letter."""
    if len(run) == 1:
        return False
    if _APPARATUS.fullmatch(styles.name(value(run, "rPr/rStyle"))):
        return True
    marks = (mark.attrib.items() for mark in run.iterchildren(*_NOTE_MARKS))
    return any(key.endswith("customMarkFollows") and is_on(on) for mark in marks for key, on in mark)
