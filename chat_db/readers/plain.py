"""Plain text, also with the `<h1>` heading lines of Otzaria and Torat Emet."""

import re

from chat_db.decoding import decode, unify_line_ends
from chat_db.errors import ChatDbError
from chat_db.readers import orayta, sefaria_text
from chat_db.readers.checks import WIKITEXT
from chat_db.readers.markup import strip_markup, without_comments
from chat_db.readers.model import Book, ReadOptions
from chat_db.readers.splitting import Block, split

# A heading whose closing tag was forgotten ends with its line.
_HEADING = re.compile(r"<h([1-6])(?:\s[^<>]*)?>\s*(.*?)(?:</h[1-6]\s*>|$)", re.IGNORECASE | re.MULTILINE)
_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)", re.IGNORECASE)
_WIKI_SIGN = re.compile(
    r"\{\{[^{}|\n]+\||\[\[[^\[\]|:\n]+[|:][^\[\]\n]+\]\]|<(?:ref[ >]|קטע |noinclude>)|\n==+[^=\n]+==+\n"
)
_CHARACTERS_TO_A_SIGN = 5000  # fewer signs are leftovers in a text that was made from a wiki's


def read(data: bytes, options: ReadOptions) -> Book:
    text = unify_line_ends(decode(data))
    if sefaria_text.header(text):
        return sefaria_text.parse(text, options)
    if orayta.START.match(text):
        return orayta.parse(text, options)
    if _PAGE.match(text):
        from chat_db.readers import webpage

        return webpage.parse(text, options)
    if _is_wikitext(text[:100_000]):
        raise ChatDbError(WIKITEXT)
    return split(_blocks(without_comments(text)), options)


def _is_wikitext(start: str) -> bool:
    signs = _WIKI_SIGN.findall(f"\n{start}\n")
    is_marked = any(sign[0] != "\n" for sign in signs) or (signs and re.search(r"\[\[|\{\{|'''", start))
    return bool(is_marked) and len(signs) * _CHARACTERS_TO_A_SIGN > len(start) and not _HEADING.search(start)


def _blocks(text: str) -> list[Block]:
    parts = _HEADING.split(text)
    blocks = [Block(strip_markup(parts[0]))]
    for level, heading, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        blocks += [Block(strip_markup(heading), int(level)), Block(strip_markup(body).strip("\n"))]
    return blocks
