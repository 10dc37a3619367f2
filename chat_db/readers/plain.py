"""Plain text, also with the `<h1>` heading lines of Otzaria and Torat Emet, or Markdown's `#`."""

import re

from chat_db.decoding import decode, unify_line_ends
from chat_db.readers import sefaria_text
from chat_db.readers.markup import strip_markup
from chat_db.readers.model import Book, ReadOptions
from chat_db.readers.splitting import Block, split

# A heading whose closing tag was forgotten ends with its line.
_HEADING = re.compile(r"<h([1-6])(?:\s[^<>]*)?>\s*(.*?)(?:</h[1-6]\s*>|$)", re.IGNORECASE | re.MULTILINE)
_MARKDOWN_HEADING = re.compile(r"^(#{1,6})[ \t]+(.*)", re.MULTILINE)
_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)", re.IGNORECASE)


def read(data: bytes, options: ReadOptions) -> Book:
    text = unify_line_ends(decode(data))
    if sefaria_text.header(text):
        return sefaria_text.parse(text, options)
    if _PAGE.match(text):
        from chat_db.readers import webpage

        return webpage.parse(text, options)
    return split(_blocks(text), options)


def read_markdown(data: bytes, options: ReadOptions) -> Book:
    text = _MARKDOWN_HEADING.sub(lambda line: f"<h{len(line[1])}>{line[2].strip('# ')}", decode(data))
    return split(_blocks(text), options)


def _blocks(text: str) -> list[Block]:
    parts = _HEADING.split(text)
    blocks = [Block(strip_markup(parts[0]))]
    for level, heading, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        blocks += [Block(strip_markup(heading), int(level)), Block(strip_markup(body).strip("\n"))]
    return blocks
