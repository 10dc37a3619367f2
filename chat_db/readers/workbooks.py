"""Rows of named cells from an Excel workbook."""

import io
import warnings
from datetime import datetime

import openpyxl
from openpyxl.cell import Cell
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.worksheet import Worksheet

from chat_db.errors import ChatDbError
from chat_db.readers import grids, limits
from chat_db.readers.grids import Cells, MissingColumnError, Row
from chat_db.readers.names import some
from chat_db.readers.storage import explained, open_package

_FULL_CELL = 32_767  # characters; Excel drops the rest without a word


def from_xlsx(data: bytes, column: str) -> list[Row]:
    """The rows under the header that has `column`, on whichever sheet has it."""
    with explained():
        open_package(data)
    try:
        with warnings.catch_warnings(action="ignore"):  # of the styles and extensions that it does not know
            workbook = openpyxl.load_workbook(io.BytesIO(data), data_only=True, keep_links=False)
    except Exception:  # it has no error of its own for a damaged file
        raise ChatDbError("It is damaged, or no Excel workbook. Open it and save it as .xlsx.") from None
    filled = {sheet.title: _filled(sheet) for sheet in workbook.worksheets}
    sheets = {name: _rows(workbook[name], cells) for name, cells in filled.items()}
    names = [name for name, rows in sheets.items() if grids.has_header(rows, column)]
    if not names:
        raise MissingColumnError(column, next((cells for rows in sheets.values() for _, cells in rows), []))
    if len(names) > 1:
        raise ChatDbError(f"The sheets {some(names)} each have a '{column}' column. Keep one to a workbook.")
    for cell in filled[names[0]]:
        if cell.data_type == "e":
            raise ChatDbError(f"Cell {cell.coordinate} shows an error such as #N/A. Correct or empty it.")
        if len(str(cell.value)) >= _FULL_CELL:
            raise ChatDbError(
                f"Row {cell.row} has a cell of {_FULL_CELL:,} characters, where Excel cuts a text short. "
                "Keep long texts in files of their own, or in a CSV that Excel has not saved."
            )
    return grids.named(sheets[names[0]], column)


def _filled(sheet: Worksheet) -> list[Cell]:
    """Its public iterators would make every empty cell up to the last that has as much as a colour."""
    cells = [cell for cell in sheet._cells.values() if cell.value is not None]
    limits.check_cells(
        max((each.row for each in cells), default=0) * max((each.column for each in cells), default=0)
    )
    return cells


def _rows(sheet: Worksheet, cells: list[Cell]) -> list[Cells]:
    """The rows that have anything. An author's name merged over several holds for each of them."""
    columns = [cell.column for cell in cells] or [1]
    margin, width = min(columns), max(columns) - min(columns) + 1
    rows = {number: [""] * width for number in sorted({cell.row for cell in cells})}
    for cell in cells:
        rows[cell.row][cell.column - margin] = _text(cell.value)
    for merged in sheet.merged_cells.ranges:
        if (value := merged.start_cell.value) is not None:
            for number in rows.keys() & range(merged.min_row, merged.max_row + 1):
                rows[number][merged.min_col - margin] = _text(value)
    return list(rows.items())


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # as many digits as Excel has
    if isinstance(value, bool | datetime):
        return str(value).lower().removesuffix(" 00:00:00")
    return unescape(str(value))
