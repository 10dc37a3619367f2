"""Rows of named cells from CSV and Excel, as people save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath

from chat_db.decoding import with_encoding
from chat_db.errors import ChatDbError
from chat_db.readers import limits
from chat_db.readers.names import some, tidy

csv.field_size_limit(limits.FILE_BYTES)
_HEADER_WITHIN = 30  # rows; a title and empty rows may come first
_DIALECTS = [(",", True), (";", True), ("\t", True), ("|", True), ("\t", False)]  # delimiter, quoting
_ACCENT_AS_HEBREW = re.compile("[A-Za-z][\u05b0-\u05f2]|[\u05b0-\u05f2][A-Za-z]|(?:^| )[\u05b0-\u05bd]")
# How R, Excel, pandas and databases write that there is no value
NO_VALUE = frozenset(
    ["NA", "N/A", "n/a", "#N/A", "#NV", "#N/D", "<NA>", "NaN", "nan", "NULL", "null", "None", r"\N"]
)
_FORMULA_ERROR = re.compile(r"#(?:REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!)")

Cells = tuple[int, Sequence[str]]


class MissingColumnError(ChatDbError):
    """A table has no header with the column that it is read for."""

    def __init__(self, column: str, first_row: Iterable[str]) -> None:
        names = [tidy(cell)[:40] for cell in first_row if tidy(cell)]
        advice = f"Give the table a header row with '{column}' in it."
        if "file" in map(str.lower, names):
            advice = "If it labels the files of its folder, name it metadata.csv or metadata.xlsx."
        start = f"; it starts with {some(names)}" if names else ""
        super().__init__(f"It has no column named '{column}'{start}. {advice}")


@dataclass(frozen=True)
class Row:
    number: int  # as a spreadsheet or an editor counts it
    cells: dict[str, str]  # by the column's name in lower case; none is empty
    columns: tuple[str, ...] = ()  # all that its table has


def read(data: bytes, column: str, path: PurePath) -> list[Row]:
    """The rows of a workbook or a CSV file, whichever it is."""
    if path.suffix.lower() == ".xlsx" or data.startswith(b"PK\x03\x04"):
        from chat_db.readers.workbooks import from_xlsx

        return from_xlsx(data, column)
    return from_csv(data, column)


def from_csv(data: bytes, column: str) -> list[Row]:
    """The rows under the header that has `column`. The delimiter is the one that gives that header."""
    text, encoding = with_encoding(data)
    rows = _from_text(text.rstrip("\x1a"), column)
    cells = ((row.number, cell) for row in rows for name, cell in row.cells.items() if name != "text")
    for number, cell in cells if encoding == "cp1255" else []:
        if _ACCENT_AS_HEBREW.search(cell):
            raise ChatDbError(
                f"Row {number} has '{tidy(cell[:40])}', where an accent may have turned into Hebrew: the table does "
                "not say which alphabet it is in. Save it as 'CSV UTF-8' or .xlsx."
            )
    return rows


def dialects(text: str, column: str) -> list[tuple[str, bool]]:
    """The delimiters, with or without quoting, that give the widest header with `column`."""
    headers = {each: _header(csv_cells(text[:100_000], *each, strict=False), column) for each in _DIALECTS}
    widths = {dialect: len(header[1]) for dialect, header in headers.items() if header}
    return [dialect for dialect, width in widths.items() if width == max(widths.values())]


def _from_text(text: str, column: str) -> list[Row]:
    errors = []
    for dialect in dialects(text, column):
        try:
            return named(csv_cells(text, *dialect, strict=True), column)
        except ChatDbError as error:
            errors.append(error)
    raise (
        errors[0]
        if errors
        else MissingColumnError(column, re.split("[,;\t]", text.lstrip()[:1000].split("\n")[0]))
    )


def csv_cells(text: str, delimiter: str, quoting: bool = True, strict: bool = True) -> Iterator[Cells]:
    if quoting and strict:  # spaces typed after a quoted cell
        text = re.sub(f'" +(?=$|{re.escape(delimiter)})', '"', text, flags=re.MULTILINE)
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise ChatDbError(
            f"Row {line} has a cell that opens with a quotation mark and does not close with one. "
            'Inside a quoted cell, type each " twice, or save the table again from a spreadsheet.'
        ) from None


def _header(rows: Iterator[Cells], column: str) -> Cells | None:
    """The header row, with its names tidied. The rows are left at the one after it."""
    for number, cells in islice((row for row in rows if any(map(str.strip, row[1]))), _HEADER_WITHIN):
        names = [tidy(cell).lower() if len(cell) < 1000 else cell for cell in cells]
        if column in names:
            return number, names
    return None


def has_header(rows: Iterable[Cells], column: str) -> bool:
    return _header(iter(rows), column) is not None


def named(rows: Iterable[Cells], column: str) -> list[Row]:
    """The rows under the header that has `column`, without empty rows and repeats of the header."""
    rows = iter(rows)
    header = _header(rows, column)
    if not header:
        raise MissingColumnError(column, [])
    names = list(header[1])
    if twice := [name for name, count in Counter(names).items() if name and count > 1]:
        raise ChatDbError(f"It has two columns named '{twice[0]}'. Rename or delete one.")
    found = []
    for number, cells in rows:
        filled = {place: cell for place, cell in enumerate(cells) if cell.strip()}
        if not names[0] and filled.get(0, "").strip().isdigit():
            del filled[0]  # the row numbers that R and pandas write
        for place, cell in filled.items():
            if place >= len(names) or not names[place]:
                raise ChatDbError(
                    f"Row {number} has '{tidy(cell[:40])}' in a column without a name. Name the column, "
                    "or, if a cell holds a comma or semicolon, put that cell in quotation marks."
                )
            if _FORMULA_ERROR.fullmatch(cell.strip()):
                raise ChatDbError(f"Row {number} shows the error {cell.strip()}. Correct or empty the cell.")
        row = {names[place]: cell for place, cell in filled.items() if cell.strip() not in NO_VALUE}
        if row and not all(name == cell[:1000].strip().lower() for name, cell in row.items()):
            found.append(Row(number, row, tuple(filter(None, names))))
    return found
