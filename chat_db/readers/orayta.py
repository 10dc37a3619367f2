"""The books of Orayta and Torat Emet: a line of settings, then text under lines that start with a sign."""

import re

from chat_db.decoding import decode, unify_line_ends
from chat_db.errors import ChatDbError
from chat_db.readers.markup import strip_markup, without_comments
from chat_db.readers.model import Book, ReadOptions
from chat_db.readers.splitting import LONGEST_HEADING, Block, split
from chat_db.readers.storage import explained, open_package

START = re.compile(r"\s*(?://.*\s*)*(?:&[A-Za-z]+=|\$ .*[א-ת])")
_LEVELS = "$#^@~"  # from the book's title down; `!` numbers a paragraph
_NOT_TEXT = re.compile(r"&[A-Za-z]+=|//|\*\*INDEX_WRITE|@PicWidth")


def read_book(data: bytes, options: ReadOptions) -> Book:
    """An .obk, which is an archive."""
    package = open_package(data)
    if "BookText" not in package.namelist():
        raise ChatDbError("It is no book of Orayta's, which has its text in 'BookText'. Get a new copy.")
    if package.getinfo("BookText").flag_bits & 1:
        raise ChatDbError("It is one of Orayta's locked books, which cannot be read. Get its text elsewhere.")
    with explained():
        return parse(unify_line_ends(decode(package.read("BookText"))), options)


def parse(text: str, options: ReadOptions) -> Book:
    text = re.sub(r"([\[\]])\1+", r"\1", without_comments(text))  # doubled, they choose a typeface
    blocks = []
    for line in map(str.strip, text.split("\n")):
        if line and not _NOT_TEXT.match(line):
            level = _LEVELS.find(line[0]) + 1
            content = strip_markup(line[1:] if level or line[0] == "!" else line).strip()
            if line[0] != "!" or len(content) > LONGEST_HEADING or len(content.split()) > 3:
                blocks.append(Block(content, level))
    return split(blocks, options)
