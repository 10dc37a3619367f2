"""The formats that tables are exported in."""

import json
from pathlib import Path

import polars as pl

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.outputs.provenance import About
from chat_db.outputs.text import flat

ENDINGS = {"xlsx": "xlsx", "csv": "csv", "plain-csv": "csv", "parquet": "parquet", "jsonl": "jsonl"}

# What Excel would run as a formula, or turn into a date, a time or a rounded number: 3:12, 2.10, 007, a
# document_id. The apostrophe itself is here so that dropping one from a cell's start always undoes the guard.
_ENDANGERED = r"^(?:'|[\t\r\n]|\s*[-=+@＝＋－＠]|[0-9]{12,}$|0[0-9]+$|[0-9]+(?:[-.,:/ eE]+[0-9]+)+$)"


def choose(path: Path | None, format: str | None) -> str:
    """The format that is asked for, or else the one that the file's ending names."""
    ending = path.suffix.lower().removeprefix(".").replace("ndjson", "jsonl") if path else "xlsx"
    if format is None and ending not in ENDINGS:
        raise ChatDbError(
            f"Cannot tell the format of {path}. End it in .xlsx, .csv, .parquet or .jsonl, or give --format."
        )
    chosen = (format or ending).lower()
    if chosen not in ENDINGS:
        raise ChatDbError(f"There is no format '{format}'. {did_you_mean(chosen, ENDINGS)}")
    if path and ending in ENDINGS and ENDINGS[chosen] != ending:
        raise ChatDbError(
            f"{path} would not open as {chosen}. End it in .{ENDINGS[chosen]}, or leave out --format."
        )
    return chosen


def write(name: str, frame: pl.DataFrame, about: About, path: Path, format: str) -> None:
    """Writes one table. A workbook and a Parquet file hold `about` themselves."""
    if format == "xlsx":
        from chat_db.outputs import workbook

        workbook.write({name: frame}, about, path)
    elif format == "csv":
        _guarded(flat(frame)).write_csv(path, include_bom=True, line_terminator="\r\n")
    elif format == "plain-csv":
        flat(frame).write_csv(path)
    elif format == "parquet":
        frame.write_parquet(path, metadata={"chat-db": json.dumps(about, ensure_ascii=False)})
    else:
        frame.write_ndjson(path)


def _guarded(frame: pl.DataFrame) -> pl.DataFrame:
    """The frame with an apostrophe before each cell and heading that Excel would not leave alone."""

    def guard(texts: pl.Series, pattern: str = _ENDANGERED) -> pl.Series:
        return texts.cast(pl.String).str.replace(pattern, "'$0")

    columns = []
    for column, heading in zip(frame, guard(pl.Series(frame.columns)), strict=True):
        if column.dtype in (pl.String, pl.Categorical, pl.Enum):
            column = guard(column)
        elif column.dtype.is_integer() or column.dtype.is_decimal():
            column = guard(column, r"^-?[0-9]{12,}")
        columns.append(column.alias(heading))
    return pl.DataFrame(columns)
