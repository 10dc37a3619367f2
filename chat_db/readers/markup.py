"""Text from the scraps of HTML in Sefaria's strings, Otzaria's lines and table cells."""

import html
import re

from chat_db.decoding import unify_line_ends
from chat_db.readers.names import GOES_ON, POINTS

BLOCKS = frozenset(
    "address article aside blockquote br caption center dd div dl dt figcaption figure footer "  # noqa: SIM905
    "h1 h2 h3 h4 h5 h6 header hr li main ol p pre section table td th tr ul".split()
)
# A tag's name is Latin: <הגהה> is a bracketed word, and stays.
_ATTRIBUTES = r"""(?:\s(?:[^<>"=]|=\s*"[^"]{0,2000}"(?=[\s/>])|[="])*+)?/?"""
_TAG = re.compile(rf"<(/?)([a-zA-Z][\w:-]*+){_ATTRIBUTES}>", re.ASCII)
_NOTE = re.compile(
    r"(?:<sup>[^<]{0,8}</sup>\s*)?"
    r"""<(i|sup|span|small)\s[^<>]*?class\s*=\s*["']?[^<>"']*footnote[^<>]*>"""
    r"|<(del|s|strike|ref|script|style)(?:\s[^<>]*)?>|<(\w+)\s[^<>]*(?:line-through|mam-kq-q|mam-spi-)[^<>]*>",
    re.IGNORECASE,
)
_MAY_HAVE_NOTES = re.compile(
    r"<(?:[^b/s]|s[^m]|small )", re.IGNORECASE
)  # most strings have <b> and <small> alone
_WRITTEN = re.compile(r"(<span[^<>]*mam-kq-k[^<>]*>)\((.*?)\)")  # Sefaria's Bible brackets the written form
_RAISED_LETTER = re.compile(
    f"(?<={GOES_ON}|{POINTS})<sup>([א-ת]{POINTS}*)</sup>(?={POINTS}*[א-ת])"
)  # in a word
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,10});")
_COMMONEST = ("<b>", "</b>", "<small>", "</small>")


def strip_markup(text: str) -> str:
    """The text without tags, notes, and what is struck out or only read.

    A tag inside a word leaves it whole; `<br>` parts words.
    """
    if "<" in text:
        if _MAY_HAVE_NOTES.search(text):
            text = _without_notes(_WRITTEN.sub(r"\1\2", without_comments(text)))
            text = _RAISED_LETTER.sub(r"\1", text)
        for tag in _COMMONEST:
            text = text.replace(tag, "")
        text = _TAG.sub(_what_a_tag_leaves, text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: unify_line_ends(html.unescape(entity[0])), text)
    return text


def without_comments(text: str) -> str:
    first, *others = text.split("<!--")
    return first + "".join(part.partition("-->")[2] if "-->" in part else part for part in others)


def _what_a_tag_leaves(tag: re.Match[str]) -> str:
    name = tag[2].lower()
    if name in BLOCKS:
        return "\n"
    return " " if name == "sup" else ""  # a raised letter is a mark, no part of its neighbour


def _without_notes(text: str) -> str:
    kept, position = [], 0
    while note := _NOTE.search(text, position):
        kept.append(text[position : note.start()])
        position = _end_of_note(text, note)
    return "".join(kept) + text[position:]


def _end_of_note(text: str, note: re.Match[str]) -> int:
    """Where the note's own closing tag ends. One that is never closed runs to the end of its line."""
    if note[0].endswith("/>"):
        return note.end()
    depth = 1
    for tag in _TAG.finditer(text, note.end()):
        if tag[2].lower() == note[note.lastindex or 0].lower() and not tag[0].endswith("/>"):
            if not tag[1] and "footnote" in tag[0] and "\n" in text[note.end() : tag.start()]:
                break
            depth += -1 if tag[1] else 1
            if not depth:
                return tag.end()
    line_end = text.find("\n", note.end())
    return len(text) if line_end < 0 else line_end
