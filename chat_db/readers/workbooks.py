"""Rows of named cells from an Excel workbook."""

import re
import zipfile

import fastexcel

from chat_db.errors import ChatDbError
from chat_db.readers import grids, limits
from chat_db.readers.grids import Cells, MissingColumnError, Row
from chat_db.readers.names import some
from chat_db.readers.storage import explained, open_package
from chat_db.readers.xmltree import parse_xml

_FULL_CELL = 32_767  # characters; Excel drops the rest without a word
_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)([0-9]+)"[^>]*[^/]>')
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+)([0-9]+):[A-Z]+([0-9]+)"')
_ERROR = re.compile(rb'<(?:\w+:)?c r="([A-Z]+[0-9]+)"[^>]* t="e"')


def from_xlsx(data: bytes, column: str) -> list[Row]:
    """The rows under the header that has `column`, on whichever sheet has it."""
    with explained():
        sources = _sheet_sources(open_package(data))
    for source in sources.values():
        _check_extent(source)
    try:
        workbook = fastexcel.read_excel(data)
        sheets = {name: _cells(workbook, name) for name in workbook.sheet_names if name in sources}
    except fastexcel.FastExcelError:
        raise ChatDbError("It is damaged, or no Excel workbook. Open it and save it as .xlsx.") from None
    names = [name for name, rows in sheets.items() if grids.has_header(rows, column)]
    if not names:
        first = next((cells for rows in sheets.values() for _, cells in rows if any(cells)), [])
        raise MissingColumnError(column, first)
    if len(names) > 1:
        raise ChatDbError(f"The sheets {some(names)} each have a '{column}' column. Keep one to a workbook.")
    if error := _ERROR.search(sources[names[0]]):
        raise ChatDbError(f"Cell {error[1].decode()} shows an error such as #N/A. Correct or empty it.")
    rows = grids.named(_with_merged_cells_filled(sheets[names[0]], sources[names[0]]), column)
    for row in rows:
        if any(len(cell) == _FULL_CELL for cell in row.cells.values()):
            raise ChatDbError(
                f"Row {row.number} has a cell of {_FULL_CELL:,} characters, where Excel cuts a text short. "
                "Keep long texts in files of their own, or in a CSV that Excel has not saved."
            )
    return rows


def _sheet_sources(package: zipfile.ZipFile) -> dict[str, bytes]:
    """Each sheet's XML by its name, for what the cells' values do not tell."""
    links = parse_xml(package.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    sources = {}
    for sheet in parse_xml(package.read("xl/workbook.xml")).iter("{*}sheet"):
        link = next((value for name, value in sheet.attrib.items() if name.endswith("}id")), None)
        if "worksheets/" in (target := targets.get(link, "")):
            sources[sheet.get("name", "")] = package.read(target[1:] if target[0] == "/" else f"xl/{target}")
    return sources


def _check_extent(source: bytes) -> None:
    cells = _CELL.findall(source)
    width = max(map(_column_index, {letters for letters, _ in cells}), default=0) + 1
    limits.check_cells(width * max((int(row[:9]) for _, row in cells), default=0))


def _cells(workbook: fastexcel.ExcelReader, name: str) -> list[Cells]:
    sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
    rows = sheet.to_polars().iter_rows() if sheet.width else []
    return [(number, [_value(cell) for cell in row]) for number, row in enumerate(rows, 1)]


def _value(cell: str | None) -> str:
    cell = cell or ""
    if "_x" in cell:  # how a workbook writes a carriage return and other control characters
        cell = re.sub("_x00([01][0-9A-Fa-f])_", lambda code: chr(int(code[1], 16)), cell)
    return cell[:10] if re.fullmatch(r"\d{4}-\d\d-\d\d 00:00:00", cell) else cell


def _with_merged_cells_filled(rows: list[Cells], source: bytes) -> list[Cells]:
    """An author's name merged over several rows holds for each of them."""
    merged = _MERGED.findall(source)
    if not merged:
        return rows
    filled = [(number, list(cells)) for number, cells in rows]
    margin = min((_column_index(letters) for letters, _ in _CELL.findall(source)), default=0)
    for letters, top, bottom in merged:
        place, span = _column_index(letters) - margin, filled[int(top[:9]) - 1 : int(bottom[:9])]
        if span and 0 <= place < len(span[0][1]):
            for _, cells in span[1:]:
                if any(cells):
                    cells[place] = span[0][1][place]
    return list(filled)


def _column_index(letters: bytes) -> int:
    index = 0
    for letter in letters[:4]:
        index = index * 26 + letter - ord("A") + 1
    return index - 1
