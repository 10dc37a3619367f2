"""A folder's metadata table: which labels it gives to which file."""

import posixpath
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from chat_db.errors import ChatDbError
from chat_db.readers import grids, limits
from chat_db.readers.grids import Row
from chat_db.readers.model import SourceFile
from chat_db.readers.names import some, tidy, unpointed
from chat_db.readers.storage import load

# metadata.csv.csv is what Windows makes when it hides endings; .txt is Excel's "Unicode Text".
_NAME = re.compile(r"metadata(?:\.csv|\.xlsx)?\.(?:csv|tsv|txt|xlsx|xls|ods|numbers)", re.IGNORECASE)
_CASE_MAY_MATTER = ("witness", "passage")  # P and p can be two sigla


def is_metadata(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


@dataclass
class Metadata:
    """The rows of one table by the path that each names, and which of them have met a file."""

    address: str
    rows: dict[str, list[Row]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    used: set[int] = field(default_factory=set)

    def labels(self, relative: str) -> dict[str, str] | None:
        """The labels of the file at this path from the table, or None if no row names it.

        A row may name the file without its ending, or the folder or archive that it is in.
        """
        path = _path(relative)
        parts = path.split("/")
        own = path if path.casefold() in self.rows else posixpath.splitext(path)[0]
        found = [self._labels("/".join(parts[:depth])) for depth in range(1, len(parts))]
        found.append(self._labels(own))
        if all(labels is None for labels in found):
            return None
        return {name: value for labels in found for name, value in (labels or {}).items()}

    def _labels(self, path: str) -> dict[str, str] | None:
        rows = self.rows.get(path.casefold(), []) if path else []
        exact = [row for row in rows if row.cells["file"] == path]
        if exact and all(Path(self.address).parent.joinpath(row.cells["file"]).exists() for row in rows):
            rows = exact  # a.txt and A.txt are both there
        if not rows:
            return None
        is_new = rows[0].number not in self.used
        self.used.update(row.number for row in rows)
        labels = [{name: cell for name, cell in row.cells.items() if name != "file"} for row in rows]
        numbers = " and ".join(str(row.number) for row in rows)
        if any(each != labels[0] for each in labels):
            raise ChatDbError(f"Rows {numbers} of {self.address} give it different labels. Keep one row.")
        if len(rows) > 1 and is_new:
            self.notes.append(f"{self.address}: rows {numbers} say the same of {path}.")
        return labels[0]

    def unused(self) -> list[Row]:
        rows = (row for rows in self.rows.values() for row in rows if row.number not in self.used)
        return sorted(rows, key=lambda row: row.number)


def read_metadata(files: list[SourceFile]) -> Metadata:
    """The table of a folder. If it has two, they must agree."""
    first, *others = (_rows(file) for file in files)
    if any([row.cells for row in other] != [row.cells for row in first] for other in others):
        names = " and ".join(Path(file.address).name for file in files)
        raise ChatDbError(f"The folder has {names}, which differ. Keep one.")
    table = Metadata(files[0].address)
    table.notes += [f"{table.address}: {note}" for note in unify_labels(first)]
    for row in first:
        table.rows.setdefault(row.cells.get("file", "").casefold(), []).append(row)
    return table


def _rows(file: SourceFile) -> list[Row]:
    limits.check_size(file.size, limits.METADATA_BYTES)
    ending = Path(file.address).suffix.lower()
    if ending in (".xls", ".ods", ".numbers"):
        raise ChatDbError("This kind of spreadsheet is not read. Save it as metadata.xlsx or metadata.csv.")
    if not (data := load(file)):
        raise ChatDbError("It is empty. Fill it in or delete it.")
    if ending == ".xlsx" or data.startswith(b"PK\x03\x04"):
        from chat_db.readers.workbooks import from_xlsx

        rows = from_xlsx(data, "file")
    else:
        rows = grids.from_csv(data, "file")
    folder = _path(str(Path(file.address).parent)) + "/"
    tidied = []
    for row in rows:
        cells = {name: tidy(cell) for name, cell in row.cells.items() if tidy(cell)}
        if lost := [cell for cell in cells.values() if re.search(r"\?\?\?|\?\?.\?", cell)]:
            raise ChatDbError(
                f"Row {row.number} has '{lost[0]}': its Hebrew was lost when the table was saved. "
                "Type it again and save as 'CSV UTF-8' or .xlsx."
            )
        if "file" in cells:
            cells["file"] = _path(cells["file"]).removeprefix(folder)
        if cells:
            tidied.append(Row(row.number, cells))
    return tidied


def _path(path: str) -> str:
    parts = tidy(path).replace("\\", "/").split("/")
    return posixpath.normpath("/".join(part.strip() for part in parts))


def unify_labels(rows: list[Row]) -> list[str]:
    """Give labels that differ only in case, spaces or quotation marks their commonest spelling; say so."""
    spellings: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    values = Counter((name, cell) for row in rows for name, cell in row.cells.items() if name != "file")
    for (name, cell), count in values.items():
        spellings[name, re.sub("(?<![0-9]) | (?![0-9])", "", unpointed(cell)).casefold()][cell] = count
    notes, chosen = [], {}
    for (name, _), counts in spellings.items():
        if len(counts) > 1:
            differ = f"the {name} labels {some([repr(cell) for cell in counts])} differ only in case, "
            differ += "spaces or marks"
            if name in _CASE_MAY_MATTER:
                notes.append(f"{differ}. They are kept apart; if they are one, spell them alike.")
            else:
                commonest = counts.most_common(1)[0][0]
                chosen.update({(name, cell): commonest for cell in counts})
                notes.append(f"{differ}. All are read as '{commonest}'.")
    for row in rows if chosen else []:
        row.cells.update(
            {name: chosen[name, cell] for name, cell in row.cells.items() if (name, cell) in chosen}
        )
    return notes
