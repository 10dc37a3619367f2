"""A folder's metadata table: which labels it gives to which file."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path

from chat_db.errors import ChatDbError
from chat_db.readers import grids, limits
from chat_db.readers.grids import Row
from chat_db.readers.labelling import clean, unify_labels
from chat_db.readers.model import SourceFile
from chat_db.readers.names import tidy
from chat_db.readers.storage import load

# metadata.csv.csv is what Windows makes when it hides endings; .txt is Excel's "Unicode Text".
_NAME = re.compile(r"metadata(?:\.csv|\.xlsx)?\.(?:csv|tsv|txt|xlsx|xls|ods|numbers)", re.IGNORECASE)


def is_metadata(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


@dataclass
class Metadata:
    """The rows of one table by the path that each names, and which of them have met a file."""

    address: str
    rows: dict[str, list[Row]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    used: set[int] = field(default_factory=set)
    repeats: list[str] = field(default_factory=list)  # a note on each file that has met the same row twice

    def forget_uses(self) -> None:
        self.used, self.repeats = set(), []

    def labels(self, relative: str) -> dict[str, str] | None:
        """The labels of the file at this path from the table, or None if no row names it. Empty cells are empty labels.

        A row may name the file without its ending, or the folder or archive that it is in.
        """
        path = _path(relative)
        parts = path.split("/")
        own = path if path.casefold() in self.rows else posixpath.splitext(path)[0]
        found = [self._labels("/".join(parts[:depth])) for depth in range(1, len(parts))]
        found.append(self._labels(own))
        if all(labels is None for labels in found):
            return None
        return overlaid(filter(None, found))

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
            self.repeats.append(f"{self.address}: rows {numbers} say the same of {path}.")
        return dict.fromkeys(rows[0].columns, "") | labels[0]

    def target(self, row: Row) -> Path:
        return Path(os.path.normpath(Path(self.address).parent / (row.cells.get("file") or "")))

    @cached_property
    def _by_folder(self) -> dict[Path, list[Row]]:
        found = defaultdict(list)
        for row in chain.from_iterable(self.rows.values()):
            for folder in self.target(row).parents:
                found[folder].append(row)
        return found

    def unused(self, under: Path | None = None) -> list[Row]:
        """All that have met no file, or those that name one under a path."""
        rows = self._by_folder.get(under, []) if under else chain.from_iterable(self.rows.values())
        return sorted((row for row in rows if row.number not in self.used), key=lambda row: row.number)


def overlaid(rows: Iterable[dict[str, str]]) -> dict[str, str]:
    """A later row wins, except with an empty cell."""
    labels: dict[str, str] = {}
    for row in rows:
        labels |= {name: value or labels.get(name, "") for name, value in row.items()}
    return labels


def read_metadata(files: Sequence[SourceFile]) -> Metadata:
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
    rows = grids.read(data, "file", Path(file.address))
    folder = _path(str(Path(file.address).parent)) + "/"
    tidied = []
    for row in map(clean, rows):
        if "file" in row.cells:
            row.cells["file"] = _path(row.cells["file"]).removeprefix(folder)
        if row.cells:
            tidied.append(row)
    return tidied


def _path(path: str) -> str:
    parts = tidy(path).replace("\\", "/").split("/")
    return posixpath.normpath("/".join(part.strip() for part in parts))
