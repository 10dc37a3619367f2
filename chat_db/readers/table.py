"""Tables with a `text` column and a row per document. The other columns are its labels."""

import io
from collections import Counter
from collections.abc import Iterable
from typing import Any

import orjson

from chat_db.decoding import decode, unify_line_ends
from chat_db.errors import ChatDbError
from chat_db.readers import grids, limits, sefaria_csv
from chat_db.readers.grids import MissingColumnError, Row
from chat_db.readers.labelling import clean, unify_labels
from chat_db.readers.markup import strip_markup
from chat_db.readers.model import Book, Document, ReadOptions
from chat_db.readers.names import some, tidy


def read_csv(data: bytes, options: ReadOptions, schema: bytes = b"") -> Book:
    if versions := sefaria_csv.versions(decode(data)):
        return sefaria_csv.parse(versions, options, schema)
    return _book(grids.from_csv(data, "text"))


def read_xlsx(data: bytes, options: ReadOptions) -> Book:
    from chat_db.readers.workbooks import from_xlsx

    return _book(from_xlsx(data, "text"))


def read_json_lines(data: bytes, options: ReadOptions) -> Book:
    records = []
    for number, line in enumerate(decode(data).split("\n"), 1):
        if line.strip():
            try:
                record = orjson.loads(line)
            except orjson.JSONDecodeError as error:
                raise ChatDbError(
                    f"Line {number} is not valid JSON ({error.msg}). Put one whole record on each line."
                ) from None
            if not isinstance(record, dict):
                raise ChatDbError(f'Line {number} is no record. Write each as {{"text": "..."}}.')
            records.append((number, record))
    return _book(_rows(records))


def read_parquet(data: bytes, options: ReadOptions) -> Book:
    import pyarrow
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(io.BytesIO(data))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        limits.check_size(sum(group.total_byte_size for group in groups))
        limits.check_cells(file.metadata.num_rows * file.metadata.num_columns)
        records, size = [], 0
        for batch in file.iter_batches(batch_size=64, use_threads=False):
            size += batch.nbytes  # a repeated text is stored once, so the stated size can be far too low
            limits.check_size(size)
            records += batch.to_pylist()
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError):
        raise ChatDbError("It is damaged, or no Parquet file. Write it again.") from None
    return _book(_rows(enumerate(records, 1)))


def _rows(records: Iterable[tuple[int, dict[str, Any]]]) -> list[Row]:
    rows = []
    for number, record in records:
        cells = {
            tidy(name).lower(): _cell(value, tidy(name).lower() == "text") for name, value in record.items()
        }
        if len(cells) < len(record):
            raise ChatDbError(f"Row {number} has two fields of one name, in different case. Rename one.")
        cells.pop("__index_level_0__", None)  # the row numbers that pandas writes
        if filled := {
            name: cell for name, cell in cells.items() if name and cell.strip() not in ("", *grids.NO_VALUE)
        }:
            rows.append(Row(number, filled))
    if rows and not any("text" in row.cells for row in rows):
        raise MissingColumnError("text", rows[0].cells)
    return rows


def _cell(value: Any, is_text: bool) -> str:
    if value is None or value != value:  # NaN
        return ""
    if isinstance(value, list):
        if any(isinstance(each, list | dict) for each in value):
            return _cell({"": value}, is_text)
        return ("\n" if is_text else ", ").join(_cell(each, is_text) for each in value)
    if isinstance(value, dict):
        if is_text:
            raise ChatDbError("Its 'text' is nested. Give each row's text as a string or a list of strings.")
        return str(value)
    if isinstance(value, bytes):
        return decode(value)
    if isinstance(value, bool):
        return str(value).lower()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _book(rows: list[Row]) -> Book:
    texts = [strip_markup(unify_line_ends(row.cells.pop("text", ""))) for row in rows]
    rows = list(map(clean, rows))
    notes = [note[0].upper() + note[1:] for note in unify_labels(rows)]
    documents, empty = [], []
    for text, row in zip(texts, rows, strict=True):
        if any(map(str.isalpha, text)):
            documents.append(Document(text, row.cells.pop("passage", None), row.cells))
        else:
            empty.append(str(row.number))
    if empty:
        notes.append(f"No text, and so no document, in row {some(empty)}.")
    places = Counter((each.passage, *each.labels.items()) for each in documents if each.passage)
    if twice := [str(place[0]) for place, count in places.items() if count > 1]:
        notes.append(f"Passage {some(twice)} has more than one row. (A spreadsheet turns 1.10 into 1.1.)")
    return Book(documents, notes=notes)
