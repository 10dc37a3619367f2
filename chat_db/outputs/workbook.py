"""Tables as an Excel workbook. Every cell is written with its type, so no text can become a formula."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from datetime import date, time
from decimal import Decimal
from itertools import groupby
from pathlib import Path
from typing import Any

import polars as pl
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from chat_db.errors import ChatDbError
from chat_db.outputs import provenance
from chat_db.outputs.text import flat
from chat_db.studies.core.exhibits import Synopsis
from chat_db.templating import partitur

MAX_ROWS = 1_048_575
MAX_COLUMNS = 16_384
MAX_TEXT = 32_767
MAX_DIGITS = 15
_OTHER = "Export it as Parquet or JSON Lines, or select less."
_TOO_LARGE = f"An Excel sheet holds {MAX_ROWS:,} rows of {MAX_COLUMNS:,} columns, and this is more. {_OTHER}"
_LACUNA = partitur.cell(None, partitur.LACUNA)


class _Exact(float):
    """Written with all its digits; XlsxWriter would round to 16."""

    def __format__(self, specification: str) -> str:
        return repr(self)


def write(
    tables: dict[str, pl.DataFrame], about: provenance.About, path: Path, synopsis: Synopsis | None = None
) -> None:
    """A right-to-left sheet for any synopsis and each table, and `about`, at which a stale result opens."""
    tables = {name: _checked(flat(frame)) for name, frame in tables.items()}
    try:
        with xlsxwriter.Workbook(path, {"constant_memory": True, "use_zip64": True}) as book:
            if synopsis:
                _synopsis(book, synopsis.frame)
            for name, frame in tables.items():
                _table(book, book.add_worksheet(_sheet_name(name)), frame)
            _about(book, about)
    except FileCreateError as error:
        raise error.args[0] from error


def gathered(frames: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """The batches of a table as one. They are refused as soon as they are too many for a sheet."""
    batches, rows = [], 0
    for frame in frames:
        batches.append(frame)
        if (rows := rows + len(frame)) > MAX_ROWS:
            raise ChatDbError(_TOO_LARGE)
    return pl.concat(batches, how="vertical_relaxed")


def _sheet_name(name: str) -> str:
    plain = " ".join(re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", name).split())[:31]
    return "table" if plain.lower() in ("", "about", "history") else plain


def _checked(frame: pl.DataFrame) -> pl.DataFrame:
    """Excel would cut off what does not fit, without a word."""
    if len(frame) > MAX_ROWS or frame.width > MAX_COLUMNS:
        raise ChatDbError(_TOO_LARGE)
    for column in frame:
        if column.dtype == pl.String and (column.alias("").str.len_chars() > MAX_TEXT).any():
            raise ChatDbError(
                f"An Excel cell holds {MAX_TEXT:,} characters, and column '{column.name}' has a longer text. {_OTHER}"
            )
    return frame


def _table(book: xlsxwriter.Workbook, sheet: Worksheet, frame: pl.DataFrame) -> None:
    sheet.right_to_left()
    sheet.freeze_panes(1, 0)
    heading = book.add_format({"bold": True, "bottom": 1, "num_format": "@"})
    styles = [book.add_format({"num_format": _number_format(column.dtype)}) for column in frame]
    for place, column in enumerate(frame):
        widest = max(len(str(value)) for value in [column.name, *column[:200]])
        sheet.set_column(place, place, min(widest + 3, 60))
        _cell(sheet, 0, place, column.name, heading)
    for row, values in enumerate(frame.iter_rows(), 1):
        for place, value in enumerate(values):
            if value is not None:
                _cell(sheet, row, place, value, styles[place])


def _synopsis(book: xlsxwriter.Workbook, frame: pl.DataFrame) -> None:
    """A row for each place, a column for each text, and one that names the differences."""
    sheet, texts = book.add_worksheet("synopsis"), frame["row"].unique(maintain_order=True).to_list()
    plain = {"num_format": "@", "align": "right"}
    styles: dict[str | None, Format] = {None: book.add_format(plain)}
    for mark, look in partitur.LOOKS.items():
        shade = {"bg_color": f"#{look.shade}"} if look.shade else {}
        styles[mark] = book.add_format(plain | shade | {"bold": look.is_bold, "font_color": f"#{look.ink}"})
    sheet.right_to_left()
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, 0, min(max(map(len, frame["section"].unique())) + 3, 70))
    sheet.set_column(2, len(texts) + 2, 15)
    heading, row = book.add_format(plain | {"bold": True, "bottom": 1}), 0
    for column, name in enumerate(["passage", "place", *texts, "differences"]):
        _cell(sheet, 0, column, name, heading)
    cells = frame.select("section", "place", "row", "reading", "difference").iter_rows()
    for row, ((section, place), own) in enumerate(groupby(cells, lambda each: each[:2]), 1):
        found = {each[2]: partitur.cell(*each[3:]) for each in own}
        marks = ", ".join(sorted({mark for _, mark in found.values() if mark}))
        line = [(section, None), (place, None), *(found.get(each, _LACUNA) for each in texts), (marks, None)]
        for column, (value, style) in enumerate(line):
            _cell(sheet, row, column, value, styles[style])
    sheet.autofilter(0, 0, row, len(texts) + 2)


def _number_format(kind: pl.DataType) -> str:
    if kind.is_integer():
        return "0"  # or Excel shows a document_id as 4.6E+14, and saves it so
    formats: dict[Any, str] = {
        pl.String: "@",
        pl.Date: "yyyy-mm-dd",
        pl.Datetime: "yyyy-mm-dd hh:mm:ss",
        pl.Time: "hh:mm:ss",
    }
    return formats.get(kind.base_type(), "General")


def _cell(sheet: Worksheet, row: int, column: int, value: object, style: Format) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif isinstance(value, float) and math.isfinite(value):
        sheet.write_number(row, column, _Exact(value), style)
    elif isinstance(value, int | Decimal) and len(Decimal(value).as_tuple().digits) <= MAX_DIGITS:
        sheet.write_number(row, column, value, style)
    elif isinstance(value, time) or (isinstance(value, date) and value.year > 1900):
        sheet.write_datetime(row, column, value, style)
    elif (text := str(value)).startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for XML
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)


def _about(book: xlsxwriter.Workbook, about: provenance.About) -> None:
    sheet = book.add_worksheet("about")
    plain = {"valign": "top", "align": "left", "text_wrap": True, "reading_order": 1}
    key, text = book.add_format(plain | {"bold": True}), book.add_format(plain)
    alarm = book.add_format(plain | {"bold": True, "bg_color": "#ffe3b3"})
    sheet.set_column(0, 0, 16)
    sheet.set_column(1, 1, 120)
    for row, (name, value) in enumerate(_facts(about)):
        _cell(sheet, row, 0, name, alarm if name == "STALE" else key)
        _cell(sheet, row, 1, value[:MAX_TEXT], alarm if name == "STALE" else text)
    if provenance.warnings(about):
        sheet.activate()


def _facts(about: provenance.About) -> Iterator[tuple[str, str]]:
    for warning in provenance.warnings(about):
        yield "STALE", warning
    for part in [about, *about["runs"]]:
        for name, value in part.items():
            if name != "runs" and value is not None:
                yield name, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        yield "", ""
