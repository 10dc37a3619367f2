"""Rows of named cells from an Excel workbook."""

import re
import zipfile
from dataclasses import dataclass, field

import fastexcel
from lxml import etree
from xlsxwriter.utility import xl_cell_to_rowcol

from chat_db.errors import ChatDbError
from chat_db.readers import grids, limits
from chat_db.readers.grids import Cells, MissingColumnError, Row
from chat_db.readers.names import some
from chat_db.readers.storage import explained, open_package
from chat_db.readers.xmltree import parse_xml

_FULL_CELL = 32_767  # characters; Excel drops the rest without a word
_DAMAGED = "It is damaged, or no Excel workbook. Open it and save it as .xlsx."


@dataclass
class _Layout:
    """What the values of a sheet's cells do not tell. Rows and columns count from 0."""

    margin: int = 16_384  # the first column that has anything
    error: str | None = None  # a cell that shows one
    merged: list[list[tuple[int, int]]] = field(default_factory=list)  # the corners of each range


def from_xlsx(data: bytes, column: str) -> list[Row]:
    """The rows under the header that has `column`, on whichever sheet has it."""
    with explained():
        layouts = _layouts(open_package(data))
    try:
        workbook = fastexcel.read_excel(data)
        sheets = {name: _cells(workbook, name) for name in workbook.sheet_names if name in layouts}
    except fastexcel.FastExcelError:
        raise ChatDbError(_DAMAGED) from None
    names = [name for name, rows in sheets.items() if grids.has_header(rows, column)]
    if not names:
        first = next((cells for rows in sheets.values() for _, cells in rows if any(cells)), [])
        raise MissingColumnError(column, first)
    if len(names) > 1:
        raise ChatDbError(f"The sheets {some(names)} each have a '{column}' column. Keep one to a workbook.")
    if error := layouts[names[0]].error:
        raise ChatDbError(f"Cell {error} shows an error such as #REF!. Correct or empty it.")
    rows = grids.named(_with_merged_cells_filled(sheets[names[0]], layouts[names[0]]), column)
    for row in rows:
        if any(len(cell) == _FULL_CELL for cell in row.cells.values()):
            raise ChatDbError(
                f"Row {row.number} has a cell of {_FULL_CELL:,} characters, where Excel cuts a text short. "
                "Keep long texts in files of their own, or in a CSV that Excel has not saved."
            )
    return rows


def _layouts(package: zipfile.ZipFile) -> dict[str, _Layout]:
    links = parse_xml(package.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    layouts = {}
    for sheet in parse_xml(package.read("xl/workbook.xml")).iter("{*}sheet"):
        link = next((value for name, value in sheet.attrib.items() if name.endswith("}id")), None)
        if "worksheets/" in (target := targets.get(link, "")):
            layouts[sheet.get("name", "")] = _layout(
                package, target[1:] if target[0] == "/" else f"xl/{target}"
            )
    return layouts


def _layout(package: zipfile.ZipFile, name: str) -> _Layout:
    """Refuses a sheet past the limit, before room is made for all its cells."""
    layout, height, width = _Layout(), 0, 0
    try:
        for _, element in etree.iterparse(
            package.open(name), tag=("{*}c", "{*}mergeCell"), resolve_entities=False
        ):
            if corners := element.get("ref"):
                layout.merged.append([xl_cell_to_rowcol(corner) for corner in corners.split(":")])
            elif len(element) and (cell := element.get("r")):
                row, column = xl_cell_to_rowcol(cell)
                height, width = max(height, row + 1), max(width, column + 1)
                layout.margin = min(layout.margin, column)
                if element.get("t") == "e" and element.findtext("{*}v") != "#N/A":
                    layout.error = layout.error or cell
            element.clear()
    except etree.XMLSyntaxError:
        raise ChatDbError(_DAMAGED) from None
    limits.check_cells(height * width)
    return layout


def _cells(workbook: fastexcel.ExcelReader, name: str) -> list[Cells]:
    sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
    rows = sheet.to_polars().iter_rows() if sheet.width else []
    return [(number, [_value(cell) for cell in row]) for number, row in enumerate(rows, 1)]


def _value(cell: str | None) -> str:
    cell = cell or ""
    if "_x" in cell:  # how a workbook writes a carriage return and other control characters
        cell = re.sub("_x00([01][0-9A-Fa-f])_", lambda code: chr(int(code[1], 16)), cell)
    return cell[:10] if re.fullmatch(r"\d{4}-\d\d-\d\d 00:00:00", cell) else cell


def _with_merged_cells_filled(rows: list[Cells], layout: _Layout) -> list[Cells]:
    """An author's name merged over several rows holds for each of them."""
    filled = [(number, list(cells)) for number, cells in rows]
    for corners in layout.merged:
        place, span = corners[0][1] - layout.margin, filled[corners[0][0] : corners[-1][0] + 1]
        if span and 0 <= place < len(span[0][1]):
            for _, cells in span[1:]:
                if any(cells):
                    cells[place] = span[0][1][place]
    return list(filled)
