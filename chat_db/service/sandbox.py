"""The process that runs one console query. Its connection can read the warehouse's tables and nothing else.

It is given a folder with job.json, and leaves outcome.json and the file `rows` there.
"""

import faulthandler
import json
import sys
from pathlib import Path

import duckdb
import polars as pl

from chat_db.errors import ChatDbError
from chat_db.outputs import formats, provenance
from chat_db.outputs.export import select
from chat_db.outputs.text import by_column, flat
from chat_db.service.console import ADVICE, Limits
from chat_db.store import quoting
from chat_db.store.database import Database
from chat_db.store.query import to_frame
from chat_db.store.sqltext import Connection

WRITING = 600  # seconds, far more than the largest download takes
CELL = 2000  # characters of a value on the page


def lock_down(connection: Connection, limits: Limits) -> None:
    """Turning off external access leaves the warehouse's own files readable, so the file system goes too."""
    connection.execute(f"""
        set memory_limit = '{int(limits.megabytes * 0.8)}MB';
        set temp_directory = '';
        set autoload_known_extensions = false;
        set allow_persistent_secrets = false;
        set enable_external_access = false;
        set disabled_filesystems = 'LocalFileSystem';
        set lock_configuration = true;
    """)


def answer(folder: Path, query: str, format: str | None, limits: Limits, path: Path) -> list[str]:
    """Writes the rows, for the page or in an export's format. Returns the warnings that go with them."""
    most = limits.download_rows if format else limits.rows
    with Database(folder, read_only=True).read() as connection:
        lock_down(connection, limits)
        frame = to_frame(select(connection, query).limit(most + 1))
        if format is None:
            _shortened(frame).write_ipc(path)
            return provenance.of_answer(connection, query, frame)
        if len(frame) > most:
            raise ChatDbError(f"A download holds at most {most:,} rows, and this query has more. {ADVICE}")
        if format == "xlsx" and len(frame) * frame.width > limits.excel_cells:
            raise ChatDbError(
                f"A workbook from this page holds at most {limits.excel_cells:,} cells, and this query has "
                f"{len(frame) * frame.width:,}. Download it as CSV, which Excel opens too, or select less."
            )
        about = provenance.describe(connection, query, provenance.runs_behind(connection, query, frame))
    path.touch()  # the query has ended in time
    formats.write("query", [frame], lambda: about, path, format)
    return provenance.warnings(about)


def _shortened(frame: pl.DataFrame) -> pl.DataFrame:
    def shorten(column: pl.Series) -> pl.Series:
        if column.dtype.is_nested() and any(len(str(value)) > CELL for value in column.to_list()):
            column = flat(column.to_frame()).to_series()
        if column.dtype != pl.String:
            return column
        return (column.str.head(CELL) + "…").zip_with(column.str.len_chars().fill_null(0) > CELL, column)

    return by_column(frame, shorten)


def main(exchange: Path) -> None:
    job = json.loads((exchange / "job.json").read_text())
    limits = Limits(**job["limits"])
    longest = limits.seconds + (WRITING if job["format"] else 10)
    faulthandler.dump_traceback_later(longest, exit=True)  # in case the service is killed
    outcome: dict[str, object]
    try:
        outcome = {
            "warnings": answer(Path(job["folder"]), job["query"], job["format"], limits, exchange / "rows")
        }
    except (duckdb.OutOfMemoryException, MemoryError):
        outcome = {"error": str(limits.out_of_memory())}
    except duckdb.PermissionException:
        outcome = {"error": "A query on this page cannot read or write files, or reach the network."}
    except duckdb.Error as error:
        outcome = {"error": quoting.explained(error, job["query"])}
    except (ChatDbError, pl.exceptions.PolarsError) as error:
        outcome = {"error": str(error)}
    (exchange / "outcome.json").write_text(json.dumps(outcome))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
