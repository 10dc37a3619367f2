"""A saved web page: its text as a browser shows it, without navigation, notes and what is struck out."""

import re

from lxml import etree

from chat_db.decoding import decode
from chat_db.errors import ChatDbError
from chat_db.readers.markup import BLOCKS
from chat_db.readers.model import Book, ReadOptions
from chat_db.readers.splitting import Block, split
from chat_db.readers.xmltree import Element

_NOT_TEXT = {
    "head",
    "title",
    "script",
    "style",
    "noscript",
    "template",
    "nav",
    "footer",
    "button",
    "select",
    "rt",
    "svg",
    "del",
    "s",
    "strike",
    "comment",
}
# As Sefaria, Word, LibreOffice, pandoc and Wikisource mark their notes and controls
_APPARATUS = re.compile(
    r"(?:mso|sd|end)?(?:foot|end)notes?(?:[-_]?(?:marker|ref|reference|text|anc|sym|back))?"
    r"|references|mw-editsection|toc|noprint|printfooter|catlinks|ws-noexport|mam-kq-q|mam-spi-.*"
    r"|mso(?:del|com(?:ment(?:text|reference)|txt|anchor|off))|comments-area|comment-list",
    re.IGNORECASE,
)
_APPARATUS_ID = re.compile(r"(?:ftn|edn|sdfootnote|sdendnote)[0-9]+|footnotes|toc|(?:cmnt|ftnt)_ref[0-9]+")
_APPARATUS_ROLE = re.compile(r"navigation|doc-(?:footnote|endnotes?|noteref|toc)")
_HIDDEN = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|line-through|mso-element:\s*comment", re.IGNORECASE
)
_CSS_COMMENT = re.compile(r"/\*.*?\*/|<!--|-->", re.DOTALL)
_STRUCK_CLASS = re.compile(r"\s*\w*\.([\w-]+)\s*")
_SPACE = re.compile(r"[ \t\n\f]*\n[ \t\n\f]*")


def read(data: bytes, options: ReadOptions) -> Book:
    return parse(decode(data), options)


def parse(text: str, options: ReadOptions) -> Book:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # The parser would drop what follows a closing tag, as when pages were pasted one after another.
    text = re.sub(r"\A\s*<\?xml[^>]*>|</(?:html|body)\s*>", " ", text, flags=re.IGNORECASE)
    root = etree.fromstring(text.encode(errors="replace"), parser)
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
        raise ChatDbError("Its tags nest too deeply to be read whole. Save it from a browser as text.")
    if root is None:
        return Book([])
    _hide_by_other_means(root)
    main = root.findall(".//main")
    # Without paragraph tags, as in Otzaria's files, the lines of the file are the paragraphs.
    keeps_lines = root.find(".//br") is None and not re.search(r"<(?:p|div)[\s>]", text, re.IGNORECASE)
    return split(_blocks(main[0] if len(main) == 1 else root, keeps_lines), options)


def _hide_by_other_means(root: Element) -> None:
    """Marks as hidden what a style sheet strikes out, and the comments and footnotes of Google Docs."""
    rules = (
        rule.partition("{")
        for sheet in root.iter("style")
        for rule in _CSS_COMMENT.sub("", sheet.text or "").split("}")
    )
    selectors = (each for names, _, style in rules if "line-through" in style for each in names.split(","))
    struck = {found[1] for each in selectors if (found := _STRUCK_CLASS.fullmatch(each))}
    for element in root.iter():
        if struck.intersection(element.get("class", "").split()):
            element.set("hidden", "")
        if re.fullmatch("(?:cmnt|ftnt)[0-9]+", element.get("id", "")):
            next(element.iterancestors("div"), element).set("hidden", "")


def _blocks(root: Element, keeps_lines: bool) -> list[Block]:
    blocks = []
    pieces: list[str] = []
    preformatted = int(keeps_lines)

    def add(text: str | None) -> None:
        if text:
            pieces.append(text if preformatted else _SPACE.sub(" ", text))

    def close(level: int) -> None:
        blocks.append(Block(re.sub(r" *\n\s*", "\n", "".join(pieces)).strip(), level))
        pieces.clear()

    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag, opens = element.tag, event == "start"
        if _is_apparatus(element):
            if opens:
                walk.skip_subtree()
        else:
            if re.fullmatch("h[1-6]", tag):
                close(0 if opens else int(tag[1]))
            elif tag in BLOCKS or tag == "sup":
                pieces.append(" " if tag == "sup" else "\n")
            if tag == "pre":
                preformatted += 1 if opens else -1
            if opens:
                add(element.text)
        if not opens and element is not root:
            add(element.tail)
    close(0)
    return blocks


def _is_apparatus(element: Element) -> bool:
    if element.tag in _NOT_TEXT:
        return True
    if not element.attrib or element.tag in ("html", "body"):
        return False
    return bool(
        "hidden" in element.attrib
        or (element.tag == "sup" and element.get("class") == "reference")
        or any(map(_APPARATUS.fullmatch, element.get("class", "").split()))
        or _APPARATUS_ID.fullmatch(element.get("id", ""))
        or _APPARATUS_ROLE.fullmatch(element.get("role", ""))
        or re.search("note", element.get("epub:type", ""))
        or _HIDDEN.search(element.get("style", ""))
    )
