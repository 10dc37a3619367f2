"""Lays a synopsis out like a score: in blocks of a line for each text, with the words of a place under each other."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import polars as pl

LACUNA = "lacuna"
WIDTH = 92  # letters in a line, beside its label


class Look(NamedTuple):
    meaning: str
    shade: str  # as RRGGBB, or empty
    ink: str = "000000"
    is_bold: bool = False
    blank: str = ""  # stands where there is no word


LOOKS = {
    "substitution": Look("another word", "FFE08A", is_bold=True),
    "addition": Look("added", "BFE8D4", is_bold=True),
    "omission": Look("omitted", "FBD5C2", is_bold=True, blank="—"),
    "transposition": Look("in another order", "C9DFF7", is_bold=True, blank="↔"),
    "spelling": Look("spelling only", "F1EFE8"),
    "abbreviation": Look("abbreviation only", "F1EFE8"),
    "unclear": Look("damaged or ambiguous", "", "808080", blank="?"),
    LACUNA: Look("lacuna", "DDDDDD", "808080", blank="…"),
}


class Cell(NamedTuple):
    text: str
    mark: str | None  # a key of LOOKS


class Line(NamedTuple):
    label: str
    document_id: int | None
    position: int | None
    cells: list[Cell]


class Passage(NamedTuple):
    title: str
    blocks: list[list[Line]]


def cell(reading: str | None, mark: str | None) -> Cell:
    return Cell(reading or (LOOKS[mark].blank if mark else ""), mark)


def with_pages(frame: pl.DataFrame, cells: int) -> pl.DataFrame:
    """The frame with the `page` of each cell, from 1. Only a section that fills pages by itself is parted."""
    row, section = pl.int_range(pl.len()), pl.col("section").rle_id()
    start = row.first().over(section)
    inside = (row.first().over(section, "place") - start) // cells
    return frame.with_columns(page=(start // cells + inside).rle_id() + 1)


def passages(frame: pl.DataFrame) -> Iterator[Passage]:
    """A text has a line only in the blocks in which it is extant."""
    columns = "section", "place", "row", "label", "reading", "difference", "document_id", "position"
    for title, cells in groupby(frame.select(columns).iter_rows(), lambda each: each[0]):
        blocks: list[list[dict[str, tuple]]] = []
        room = 0
        for _, own in groupby(cells, lambda each: each[1]):
            place = {each[2]: each[3:] for each in own}
            width = 2 + max(len(each[1] or "") for each in place.values())
            if width > room:
                blocks.append([])
                room = WIDTH
            blocks[-1].append(place)
            room -= width
        yield Passage(title, [_lines(each) for each in blocks])


def _lines(places: list[dict[str, tuple]]) -> list[Line]:
    lines = []
    for row in dict.fromkeys(row for place in sorted(places, key=len, reverse=True) for row in place):
        own = [place[row] for place in places if row in place]
        label, _, _, document_id, position = next((each for each in own if each[3]), own[0])
        cells = [cell(*place[row][1:3]) if row in place else cell(None, LACUNA) for place in places]
        lines.append(Line(label, document_id, position, cells))
    return lines
