"""Finds tokens in a document's own text, with its points and punctuation, and cuts out a page of it.

Tokenising drops and merges marks but never a letter. So the nth letter of the forms is the nth of the text.
"""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
import polars as pl

from chat_db.hebrew.tokeniser import tokenise

_TRAILING = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]*['׳]?")  # points, then a geresh
_OPENING = re.compile(r"(?<=\s)[^\s\w]+$")  # a bracket or quotation mark before a word
_LIMIT = 0x10000


@cache
def _letters_in() -> np.ndarray:
    """For each character, the number of letters that it gives a form: two for a ligature, none for most."""
    codes = np.r_[0x5D0:0x5F3, 0xFB1D:0xFB50]
    found = tokenise(pl.Series([chr(code) for code in codes]))
    letters = np.zeros(_LIMIT, np.int8)
    letters[codes[found["text"].to_numpy()]] = found["form"].str.len_chars().to_numpy()
    return letters


class Text:
    """A document's text, with the place of each token in it."""

    def __init__(self, text: str, forms: Sequence[str] | pl.Series) -> None:
        self.text = text
        lengths = pl.Series(forms, dtype=pl.String).str.count_matches("[א-ת]").to_numpy().astype(np.int64)
        codes = np.frombuffer(self.text.encode("utf-32-le"), np.uint32)
        places = np.repeat(
            np.arange(len(codes), dtype=np.int32), _letters_in()[np.minimum(codes, _LIMIT - 1)]
        )
        ends = lengths.cumsum()
        self._first = places.take(ends - lengths, mode="clip")
        self._last = places.take(ends - 1, mode="clip")

    def __len__(self) -> int:
        return len(self._first)

    def page(self, first: int, size: int, hit: int | None = None, length: int = 1) -> tuple[str, str, str]:
        """The text of `size` tokens from position `first`: before the hit, the hit, and after it."""
        if hit is None or not first <= hit < min(first + size, len(self) + 1):
            return self.text[self._boundary(first) : self._boundary(first + size)].strip(), "", ""
        last = min(hit + max(length, 1) - 1, len(self), first + 2 * size)
        trailing = _TRAILING.match(self.text, self._last[last - 1] + 1)
        assert trailing  # the pattern also matches nothing
        begin, end = self._first[hit - 1], trailing.end()
        stop = self._boundary(max(first + size, last + 1))
        return (
            self.text[self._boundary(first) : begin].lstrip(),
            self.text[begin:end],
            self.text[end:stop].rstrip(),
        )

    def _boundary(self, position: int) -> int:
        """Where the text is cut before a token."""
        if position <= 1:
            return 0
        if position > len(self):
            return len(self.text)
        opening = _OPENING.search(self.text, self._last[position - 2], self._first[position - 1])
        return opening.start() if opening else int(self._first[position - 1])
