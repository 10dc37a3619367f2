"""Cuts a page out of a document's own text, with its points and punctuation."""

import re
from bisect import bisect_left
from itertools import groupby, pairwise
from typing import NamedTuple

import polars as pl

from chat_db.api import Api

_OPENING = re.compile(r"(?<=\s)[^\s\w]+$")  # a bracket or quotation mark before a word


class Piece(NamedTuple):
    words: list[tuple[str, int | None]]  # its text: each token with its position, and what stands between
    kinds: set[str]  # of the parallels that it lies in
    note: int | None  # the number of the parallels that end with it


class Text:
    """A document's text, with the place of each token in it."""

    def __init__(self, warehouse: Api, document_id: int) -> None:
        self.text: str = warehouse.query(
            f"select text from documents where document_id = {document_id}"
        ).item()
        places = f"select first_character - 1, last_character from token_characters([{document_id}]) order by position"
        self._begins, self._ends = (each.to_list() for each in warehouse.query(places))

    def __len__(self) -> int:
        return len(self._begins)

    def page(
        self, first: int, size: int, hit: int | None, length: int, parallels: pl.DataFrame
    ) -> list[tuple[bool, list[Piece]]]:
        """The text of `size` tokens from `first` on: before, in and after the hit, cut at the ends of parallels."""
        stop, marks = first + size, parallels.select("position", "last_position", "kind").rows()
        if hit is not None and first <= hit < min(stop, len(self) + 1):
            last = min(hit + max(length, 1) - 1, len(self), first + 2 * size)
            stop, marks = max(stop, last + 1), [*marks, (hit, last, "hit")]
        start, end = self._boundary(first), len(self.text[: self._boundary(stop)].rstrip())
        spans = [
            (max(self._begins[one - 1], start), min(self._ends[other - 1], end), kind)
            for one, other, kind in marks
        ]
        notes = {
            self._ends[last - 1]: note for note, last in parallels.select("note", "note_position").rows()
        }
        cuts = sorted({start, end, *notes, *(each for span in spans for each in span[:2])})
        pieces = [
            Piece(
                self._words(one, other),
                {kind for low, high, kind in spans if low <= one < high},
                notes.get(other),
            )
            for one, other in pairwise(cuts)
        ]
        return [
            (is_hit, [each._replace(kinds=each.kinds - {"hit"}) for each in own])
            for is_hit, own in groupby(pieces, lambda each: "hit" in each.kinds)
        ]

    def _words(self, start: int, end: int) -> list[tuple[str, int | None]]:
        found: list[tuple[str, int | None]] = []
        for at in range(bisect_left(self._begins, start), bisect_left(self._begins, end)):
            found += [
                (self.text[start : self._begins[at]], None),
                (self.text[self._begins[at] : self._ends[at]], at + 1),
            ]
            start = self._ends[at]
        return [each for each in [*found, (self.text[start:end], None)] if each[0]]

    def _boundary(self, position: int) -> int:
        """Where the text is cut before a token."""
        if position <= 1:
            return 0
        if position > len(self):
            return len(self.text)
        opening = _OPENING.search(self.text, self._ends[position - 2], self._begins[position - 1])
        return opening.start() if opening else self._begins[position - 1]
