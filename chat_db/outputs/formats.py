"""The formats that tables are exported in."""

import json
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path

import polars as pl

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.outputs.provenance import About
from chat_db.outputs.text import by_column, flat, for_json
from chat_db.readers.amending import ENDANGERED

ENDINGS = {"xlsx": "xlsx", "csv": "csv", "plain-csv": "csv", "parquet": "parquet", "jsonl": "jsonl"}
ENDINGS |= {"docx": "docx", "tei": "xml"}  # of a synopsis and of a collation, and not of tables


def choose(path: Path | None, format: str | None) -> str:
    """The format that is asked for, or else the one that the file's ending names."""
    ending = path.suffix.lower().removeprefix(".").replace("ndjson", "jsonl") if path else "xlsx"
    ending = "tei" if ending == "xml" else ending
    if format is None and ending not in ENDINGS:
        raise ChatDbError(
            f"Cannot tell the format of {path}. End it in .xlsx, .csv, .parquet, .jsonl, .docx or .xml, "
            "or give --format."
        )
    chosen = (format or ending).lower()
    if chosen not in ENDINGS:
        raise ChatDbError(f"There is no format '{format}'. {did_you_mean(chosen, ENDINGS)}")
    if path and ending in ENDINGS and ENDINGS[chosen] != ENDINGS[ending]:
        raise ChatDbError(
            f"{path} would not open as {chosen}. End it in .{ENDINGS[chosen]}, or leave out --format."
        )
    return chosen


def write(
    name: str, frames: Iterable[pl.DataFrame], about: Callable[[], About], path: Path, format: str
) -> int:
    """Writes one table from its batches, and gives the number of rows.

    A workbook and a Parquet file hold `about` themselves. It is asked for after the last batch.
    """
    if format == "xlsx":
        from chat_db.outputs import workbook

        whole = workbook.gathered(frames)
        workbook.write({name: whole}, about(), path)
        return len(whole)
    if format == "parquet":
        return _write_parquet(frames, about, path)
    if format not in ("csv", "plain-csv", "jsonl"):
        raise ChatDbError(f"A table cannot be written as {format}. Choose xlsx, csv, parquet or jsonl.")
    rows = 0
    with path.open("wb") as file:
        for number, frame in enumerate(frames):
            rows, is_first = rows + len(frame), number == 0
            if format == "jsonl":
                for_json(frame).write_ndjson(file)
            elif format == "csv":
                _guarded(flat(frame)).write_csv(
                    file, include_bom=is_first, include_header=is_first, line_terminator="\r\n"
                )
            else:
                flat(frame).write_csv(file, include_header=is_first)
    return rows


def _write_parquet(frames: Iterable[pl.DataFrame], about: Callable[[], About], path: Path) -> int:
    from pyarrow.parquet import ParquetWriter

    tables, rows = (frame.to_arrow() for frame in frames), 0
    first = next(tables)
    with path.open("wb") as file, ParquetWriter(file, first.schema, compression="zstd") as writer:
        for table in chain([first], tables):
            if table.schema != first.schema:
                raise ChatDbError(
                    "Only some rows have a whole number of over 18 digits. Cast its column to varchar."
                )
            writer.write_table(table)
            rows += len(table)
        writer.add_key_value_metadata({"chat-db": json.dumps(about(), ensure_ascii=False)})
    return rows


def _guarded(frame: pl.DataFrame) -> pl.DataFrame:
    """The frame with an apostrophe before each cell and heading that Excel would not leave alone."""
    guarded = by_column(frame, _guard)
    guarded.columns = _guard(pl.Series(frame.columns)).to_list()
    return guarded


def _guard(column: pl.Series) -> pl.Series:
    if column.dtype in (pl.String, pl.Categorical, pl.Enum):
        return column.cast(pl.String).str.replace(ENDANGERED, "'$0")
    if column.dtype.is_integer() or column.dtype.is_decimal():
        return column.cast(pl.String).str.replace(r"^-?[0-9]{12,}", "'$0")
    return column
