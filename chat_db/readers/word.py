"""Word's .docx: the body as it reads with tracked changes accepted, without notes, headers or comments."""

import re
import zipfile
from collections.abc import Iterator

from chat_db.errors import ChatDbError
from chat_db.readers.model import Book, ReadOptions
from chat_db.readers.splitting import Block, split
from chat_db.readers.storage import explained, open_package
from chat_db.readers.xmltree import Element, name, parse_xml

# Struck and moved text, the readings above a word, text boxes and the second copy that Word keeps of them
_NOT_TEXT = {"del", "moveFrom", "rt", "pPr", "rPr", "txbxContent", "Fallback"}
_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " "}
_NOTE_MARKS = ("{*}footnoteReference", "{*}endnoteReference")
_APPARATUS = re.compile(r"toc (?:[1-9]|heading)|(?:foot|end)note (?:text|reference)")
_Styles = dict[str, tuple[str, int]]  # by id: the name, and the level if it is a heading


def read(data: bytes, options: ReadOptions) -> Book:
    package = open_package(data)
    with explained():
        body = parse_xml(package.read(_main_part(package)))
        has_styles = "word/styles.xml" in package.namelist()
        styles = _styles(parse_xml(package.read("word/styles.xml"))) if has_styles else {}
    if name(body) != "document":
        raise ChatDbError("It is no Word document. Open it and save it as .docx.")
    if body.find(".//{*}altChunk") is not None:
        raise ChatDbError("Part of its text is an embedded file. Open it in Word and save it again.")
    blocks = []
    for paragraph in _paragraphs(body):
        style, level = styles.get(_value(paragraph, "pPr/pStyle") or "", ("", 0))
        if not _APPARATUS.fullmatch(style):
            own_level = _outline_level(paragraph)
            blocks.append(Block("".join(_text(paragraph, styles)), level if own_level is None else own_level))
    book = split(blocks, options)
    if any(text.text for box in body.iter("{*}txbxContent") for text in box.iter("{*}t")):
        book.notes.append("Its text boxes are not read. Move their text into the body if it belongs there.")
    return book


def _main_part(package: zipfile.ZipFile) -> str:
    links = parse_xml(package.read("_rels/.rels"))
    targets = (link.get("Target", "") for link in links if link.get("Type", "").endswith("/officeDocument"))
    return next(targets, "").lstrip("/")


def _paragraphs(element: Element) -> Iterator[Element]:
    for child in element:
        if name(child) == "p":
            yield child
        elif name(child) not in _NOT_TEXT:
            yield from _paragraphs(child)


def _text(element: Element, styles: _Styles) -> Iterator[str]:
    for child in element:
        kind = name(child)
        if kind == "t":
            yield child.text or ""
        elif kind in _MARKS:
            yield _MARKS[kind]
        elif kind == "r" and _is_hidden(child, styles):
            continue
        elif kind == "r" and _value(child, "rPr/vertAlign") == "superscript":
            raised = "".join(_text(child, styles))
            yield f" {raised} " if re.search("[א-ת]", raised) else raised  # a mark, no part of its neighbour
        elif kind not in _NOT_TEXT:
            yield from _text(child, styles)


def _is_hidden(run: Element, styles: _Styles) -> bool:
    """Whether a run is hidden text or a footnote's mark, which in Hebrew books is often a letter."""
    if len(run) == 1:
        return False
    if _value(run, "rPr/vanish") not in (None, "0", "false", "off"):
        return True
    if _APPARATUS.fullmatch(styles.get(_value(run, "rPr/rStyle") or "", ("", 0))[0]):
        return True
    marks = (mark.attrib.items() for mark in run.iterchildren(*_NOTE_MARKS))
    return any(
        key.endswith("customMarkFollows") and on in ("1", "true") for mark in marks for key, on in mark
    )


def _styles(root: Element) -> _Styles:
    elements = {_attribute(style, "styleId"): style for style in root.iter("{*}style")}
    styles = {}
    for key, style in elements.items():
        level = None
        ancestor: Element | None = style
        for _ in range(10):  # a style of the user's own is a heading if the one that it is based on is
            if ancestor is None or level is not None:
                break
            named = re.fullmatch("heading ([1-9])|title", (_value(ancestor, "name") or "").lower())
            level = int(named[1] or 0) + 1 if named else _outline_level(ancestor)
            ancestor = elements.get(_value(ancestor, "basedOn") or "")
        styles[key] = ((_value(style, "name") or "").lower(), level or 0)
    return styles


def _outline_level(element: Element) -> int | None:
    """The level of a heading, the title being 1; 0 for what is marked as body text; None if unmarked."""
    level = _value(element, "pPr/outlineLvl")
    return None if level is None else int(level) + 2 if re.fullmatch("[0-8]", level) else 0


def _value(element: Element, path: str) -> str | None:
    found = element.find("{*}" + path.replace("/", "/{*}"))
    return None if found is None else _attribute(found, "val")


def _attribute(element: Element, wanted: str) -> str:
    return next((value for key, value in element.attrib.items() if key.endswith("}" + wanted)), "")
