"""The files to read under a path, each with its labels."""

import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from chat_db.errors import ChatDbError
from chat_db.readers import bystanders
from chat_db.readers.formats import refusal
from chat_db.readers.grids import MissingColumnError
from chat_db.readers.labelling import without_unknown_author
from chat_db.readers.metadata import Metadata, is_metadata, overlaid, read_metadata
from chat_db.readers.model import Listing, Problem, ReadOptions, SourceFile
from chat_db.readers.names import some
from chat_db.readers.path_labels import keep_namesakes_apart, labels_from_names, tidied
from chat_db.readers.versions import choose_versions
from chat_db.readers.walking import Walk, on_disk


class Above:
    """The tables in the folders above some paths. Each is read once, however many of the paths it governs."""

    def __init__(self) -> None:
        self.files = cache(_metadata_files)
        self._table = cache(lambda folder: read_metadata(self.files(folder)))

    def table(self, folder: Path) -> Metadata:
        table = self._table(folder)
        table.forget_uses()
        return table


def _metadata_files(folder: Path) -> tuple[SourceFile, ...]:
    with suppress(OSError):
        names = sorted(filter(is_metadata, os.listdir(folder)))  # noqa: PTH208
        return tuple(on_disk(folder / name, (folder / name).stat()) for name in names)
    return ()


def find(
    path: Path, options: ReadOptions, exclude: Path | None = None, above: Above | None = None
) -> Listing:
    """The files in a file, folder or archive. `exclude` is a folder to pass over if it lies inside."""
    path = Path(os.path.abspath(path.expanduser()))  # noqa: PTH100 (a link keeps its own name)
    if is_metadata(path.name) and path.is_file():
        cause = "It labels the files of its folder and is no text itself. Ingest the folder."
        return Listing(problems=[Problem(str(path), cause)])
    walk = Walk(exclude.resolve() if exclude else None)
    walk.visit(path)
    listing = Listing(problems=walk.problems, notes=walk.notes)
    texts = [file for file in walk.files if not is_metadata(file.name)]
    if [file.address for file in texts] != [str(path)]:  # a file that is asked for by name is read
        texts = bystanders.pass_over(texts, listing)
    if not walk.files and walk.problems:
        return listing
    tables = _tables(path, walk.files, listing, above or Above())

    given = without_unknown_author(tidied(options.labels))
    described: set[str] = set()
    works_from_names: set[str] = set()
    unlisted: dict[str, list[str]] = defaultdict(list)
    for file in texts:
        address = file.address
        governing = [(table, address[len(at) :]) for at, table in tables.items() if address.startswith(at)]
        if any(table is None for table, _ in governing):
            continue
        try:
            rows = [table.labels(relative) for table, relative in governing if table]
            if refused := refusal(file.name):
                raise ChatDbError(refused)
            cells = overlaid(filter(None, rows))
            stated = given | {name: value for name, value in cells.items() if value}
            named = labels_from_names(file, path, options, stated)
        except ChatDbError as error:
            listing.problems.append(Problem(address, str(error)))
            continue
        if cells:
            described.add(address)
        elif governing and (nearest := governing[-1][0]):
            unlisted[nearest.address].append(address)
        blanks = tuple(name for name, value in cells.items() if not value)
        if "work" in named and "work" not in stated:
            works_from_names.add(address)
        listing.files.append(replace(file, labels=named | stated, blanks=blanks if cells else None))
    listing.notes += keep_namesakes_apart(
        [file for file in listing.files if file.address in works_from_names]
    )

    choose_versions(listing, options, described | {str(path)}, walk.files)
    for table in filter(None, tables.values()):
        _report(table, path, sorted(set(unlisted[table.address]) - set(listing.passed_over)), listing)
    if not texts and not listing.problems:
        listing.problems.append(Problem(str(path), "It holds no texts. Check the path."))
    return listing


def _tables(
    path: Path, files: list[SourceFile], listing: Listing, above: Above
) -> dict[str, Metadata | None]:
    """The tables above and under a path by their folder, outermost first. An unreadable one is None."""
    by_folder: dict[Path, list[SourceFile]] = defaultdict(list)
    by_folder |= {folder: list(above.files(folder)) for folder in path.parents if above.files(folder)}
    for file in files:
        if is_metadata(file.name):
            by_folder[Path(file.address).parent].append(file)
    own_folder = path if path.is_dir() else path.parent
    tables: dict[str, Metadata | None] = {}
    for folder in sorted(by_folder, key=lambda folder: len(folder.parts)):
        prefix = str(folder).rstrip(os.sep) + os.sep
        address = by_folder[folder][0].address
        try:
            tables[prefix] = (
                above.table(folder) if folder in path.parents else read_metadata(by_folder[folder])
            )
        except ChatDbError as error:
            if isinstance(error, MissingColumnError) and folder in own_folder.parents:
                listing.notes.append(f"{address}, in a folder above, has no 'file' column and is not used.")
            else:
                tables[prefix] = None
                listing.problems.append(Problem(address, f"{error} Until then, no file under it is read."))
    return tables


def _report(table: Metadata, path: Path, unlisted: list[str], listing: Listing) -> None:
    """Name the rows that met no file, and the files that met no row."""
    folder = Path(table.address).parent
    names = [Path(address).relative_to(folder).as_posix() for address in unlisted]
    is_above = folder in path.parents
    if table.used or not is_above:
        listing.notes += table.notes + table.repeats
    if names and (table.used or not is_above or folder == path.parent):
        listing.notes.append(f"{table.address} has no row for {some(names)}, and gives no labels there.")
    refused = [*(problem.address for problem in listing.problems), *listing.passed_over]
    for row in table.unused(under=path if is_above else None):
        name, target = row.cells.get("file"), table.target(row)
        if any(target.is_relative_to(address) for address in refused if address != table.address):
            continue
        if name:
            near = get_close_matches(name, names[:2000], n=1)
            cause = f"Row {row.number} names '{name}', which is not among the files of this folder. "
            cause += f"Did you mean '{near[0]}'?" if near else "Correct or delete the row."
        else:
            cause = f"Row {row.number} has labels but no file. Name the file or delete the row."
        listing.problems.append(Problem(table.address, cause))
