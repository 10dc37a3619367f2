"""Changes some rows of a CSV file that a scholar may also edit in a spreadsheet."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from chat_db.decoding import decode
from chat_db.errors import ChatDbError
from chat_db.files import save_whole, write_all
from chat_db.readers import grids
from chat_db.readers.names import tidy

# What Excel would run as a formula, or turn into a date, a time or a rounded number: 3:12, 2.10, 007, a
# document_id. The apostrophe itself is here so that dropping one from a cell's start always undoes the guard.
ENDANGERED = r"^(?:'|[\t\r\n]|\s*[-=+@＝＋－＠]|[0-9]{12,}$|0[0-9]+$|[0-9]+(?:[-.,:/ eE]+[0-9]+)+$)"


def _needs_guard(cell: str) -> bool:
    return bool(re.match(ENDANGERED, cell)) or cell in grids.NO_VALUE


def unguarded(cell: str) -> str:
    """A cell that `amend` may have written, as it was meant."""
    return cell[1:] if cell.startswith("'") and _needs_guard(cell[1:]) else cell


def amend(
    path: Path, columns: Sequence[str], dropped: Collection[int] = (), added: Sequence[dict[str, str]] = ()
) -> None:
    """Drops the rows that start on some lines, and adds others at the end. A title, remarks and the delimiter stay."""
    data = path.read_bytes() if path.exists() else b""
    if data.startswith(b"PK\x03\x04"):
        raise ChatDbError(
            f"{path} is a workbook, which only you can change. Edit its row {min(dropped, default=1)}."
        )
    text = decode(data).rstrip("\x1a") if data else ""
    delimiter, quoting = next(iter(grids.dialects(text, columns[0])), (",", True))
    rows = [list(cells) for line, cells in grids.csv_cells(text, delimiter, quoting) if line not in dropped]
    header = next((row for row in rows if columns[0] in _names(row)), None)
    if header is None:
        rows.append(header := list(columns))
    header += [
        name for name in dict.fromkeys(name for row in added for name in row) if name not in _names(header)
    ]
    for row in added:
        cells = (row.get(name, "") for name in _names(header))
        rows.append(["'" * _needs_guard(cell) + cell for cell in cells])
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter).writerows(rows)
    save_whole(lambda draft: draft.write_bytes(written.getvalue().encode("utf-8-sig")), path)


@contextmanager
def all_or_nothing(paths: Iterable[Path]) -> Iterator[None]:
    """Puts the files back as they were if the block fails."""
    before = {path: path.read_bytes() if path.exists() else None for path in paths}
    try:
        yield
    except ChatDbError:
        for path, content in before.items():
            if content is None:
                path.unlink(missing_ok=True)
            elif path.read_bytes() != content:
                write_all(path.parent, {path.name: content})
        raise


def _names(row: list[str]) -> list[str]:
    return [tidy(cell).lower() for cell in row]
