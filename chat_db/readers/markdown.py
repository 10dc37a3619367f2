"""Markdown is read as the web page that it stands for."""

import re

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from chat_db.decoding import decode, unify_line_ends
from chat_db.readers import webpage
from chat_db.readers.model import Book, ReadOptions


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """`[ושלשים](ושלשת)` is a correction and what it corrects."""
        return bool(re.search("[./#:]", url))


def read(data: bytes, options: ReadOptions) -> Book:
    # An indented line is no code here, and `[שאלה]: מה` defines no link.
    parser = _Markdown("default", {"html": True, "breaks": True}).disable(["code", "reference"])
    parser.use(footnote_plugin, always_match_refs=True)
    text = unify_line_ends(decode(data))
    if re.match(r"---+ *\n[A-Za-z_-]+:", text):  # else it opens with a rule
        parser.use(front_matter_plugin)
    return webpage.parse(parser.render(text), options)
