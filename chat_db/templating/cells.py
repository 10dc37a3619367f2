"""A frame as the cells of an HTML table: formatted, aligned, and linked where there is a server to link to."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import polars as pl
from markupsafe import Markup

from chat_db.templating import bidi

CONTEXT = ["before", "hit", "after"]
SHORT_TEXT = 16  # characters up to which a column is never wrapped
PAPER_COLUMNS = 6  # beside the first
LONG_TEXT = 60  # characters from which a column needs room to wrap in


class Links:
    """Where cells lead. These lead nowhere, as befits a file."""

    def of(self, column: str, value: Any, row: dict[str, Any], family: str | None) -> str | None:
        return None

    def to(self, lead: dict[str, Any]) -> str | None:
        return None


@dataclass(frozen=True)
class Cells:
    columns: list[tuple[str, str]]  # name, CSS classes
    rows: list[list[Markup]]
    total: int

    @property
    def has_links(self) -> bool:
        return any("<a " in cell for row in self.rows for cell in row)

    def for_paper(self) -> list["Cells"]:
        """A table that is too wide for a page as several, each with its first column. Of others, none."""
        if len(self.columns) <= PAPER_COLUMNS + 2:
            return []
        parts = (slice(at, at + PAPER_COLUMNS) for at in range(1, len(self.columns), PAPER_COLUMNS))
        return [
            Cells(
                self.columns[:1] + self.columns[part], [row[:1] + row[part] for row in self.rows], self.total
            )
            for part in parts
        ]


def cells(
    frame: pl.DataFrame,
    links: Links,
    limit: int,
    names: Sequence[str],
    family: str | None = None,
    digits: str = ".3f",
    leads: pl.DataFrame | None = None,
) -> Cells:
    shown = frame.head(limit)
    order = _reading_order(shown.columns)
    formats = {name: _number_format(shown[name], digits) for name in order}

    def render(name: str, value: Any, row: dict[str, Any], lead: str | None = None) -> Markup:
        if isinstance(value, list):
            item = Markup('<span class="item">{}</span>')  # commas would be lost among hyphens and gereshes
            return Markup(" ").join(item.format(render(name, each, row)) for each in value)
        if value is None:
            return Markup("")
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        content = Markup.escape(format(value, formats[name])) if is_number else bidi.phrase(value, names)
        address = links.to(json.loads(lead)) if lead else links.of(name, value, row, family)
        return Markup('<a href="{}">{}</a>').format(address, content) if address else content

    led = [] if leads is None else leads.head(limit).to_dicts()
    rows = [
        [render(name, row[name], row, own.get(name)) for name in order]
        for row, own in zip_longest(shown.to_dicts(), led, fillvalue=dict[str, Any]())
    ]
    return Cells([(name, _classes(shown[name])) for name in order], rows, len(frame))


def _reading_order(names: list[str]) -> list[str]:
    """In a concordance line, what comes before the hit stands to its right."""
    for place in range(len(names)):
        if names[place : place + 3] == CONTEXT:
            return [*names[:place], *reversed(CONTEXT), *names[place + 3 :]]
    return names


def _number_format(column: pl.Series, digits: str) -> str:
    if not column.dtype.is_integer():
        return digits
    is_large = any(abs(value) >= 10_000 for value in column.drop_nulls())  # years stay as they are
    return "," if is_large and not column.name.endswith(("_id", "seed")) else ""


def _classes(column: pl.Series) -> str:
    if column.dtype.is_numeric():
        return "number"
    if column.dtype != pl.String:
        return "list" if column.dtype.is_nested() else ""
    if column.name in CONTEXT:
        return f"context {column.name}"
    texts = column.drop_nulls()
    classes = ["hebrew"] if bidi.is_hebrew(" ".join(texts.str.head(200))) else []
    lengths = texts.str.len_chars()
    classes += ["long"] if (lengths > LONG_TEXT).any() else ["whole"] if (lengths <= SHORT_TEXT).all() else []
    return " ".join(classes)
