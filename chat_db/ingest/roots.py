"""The paths that were ingested, with their options, and the files now under them."""

import json
import os
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from functools import cache, partial
from pathlib import Path, PurePosixPath, PureWindowsPath

import polars as pl

from chat_db import readers
from chat_db.ingest.sources import Source
from chat_db.readers.model import Listing, Problem, ReadOptions, SourceFile
from chat_db.store import schema
from chat_db.store.sqltext import Connection
from chat_db.store.tables import overwrite

Roots = dict[Path, ReadOptions]


def is_under(address: str, path: Path) -> bool:
    return address == str(path) or address.startswith(str(path).rstrip(os.sep) + os.sep)


def load(connection: Connection) -> Roots:
    rows = connection.execute("select path, options from store.roots").fetchall()
    return {Path(path): ReadOptions(**json.loads(options)) for path, options in rows}


def follow_warehouse(connection: Connection, folder: Path, roots: Roots, sources: Collection[Source]) -> None:
    """Files inside the warehouse's folder go with it when it is moved, or copied from a backup."""
    old = schema.settings(connection).get("folder", str(folder))
    was = PureWindowsPath(old) if PureWindowsPath(old).drive else PurePosixPath(old)

    def moved(address: object) -> Path:
        return folder.joinpath(*type(was)(str(address)).relative_to(was).parts)

    inside = [root for root in roots if old != str(folder) and was in type(was)(str(root)).parents]
    for root in (root for root in inside if moved(root).exists()):
        roots[moved(root)] = roots.pop(root)
        for source in (each for each in sources if type(was)(each.address).is_relative_to(str(root))):
            source.address = str(moved(source.address))


def save(connection: Connection, roots: Roots, folder: Path) -> None:
    schema.set_setting(connection, "folder", str(folder))
    rows = [(str(path), json.dumps(asdict(options))) for path, options in sorted(roots.items())]
    overwrite(connection, "store.roots", pl.DataFrame(rows, schema=["path", "options"], orient="row"))


@dataclass
class Found:
    """The files to look at, each with the options of the nearest root above it."""

    files: dict[str, tuple[SourceFile, ReadOptions]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    passed_over: dict[str, str] = field(default_factory=dict)

    def add(self, listing: Listing, options: ReadOptions) -> None:
        self.files |= {file.address: (file, options) for file in listing.files}
        self.problems += listing.problems
        self.notes += listing.notes
        self.passed_over |= listing.passed_over

    def without_repeats(self) -> "Found":
        passed_over = {each: why for each, why in self.passed_over.items() if each not in self.files}
        return Found(
            self.files, list(dict.fromkeys(self.problems)), list(dict.fromkeys(self.notes)), passed_over
        )


def find(roots: Roots, paths: list[Path], options: ReadOptions | None, warehouse: Path) -> Found:
    """Lists the files under the paths, and records in `roots` those that no root covers yet.

    Without options a path keeps those that it, or the folder around it, was last ingested with.
    """
    found, asked = Found(), set(paths)
    listing = partial(readers.find, exclude=warehouse, above=readers.Above())
    everything = cache(lambda root: listing(root, roots[root]))
    if options:
        for inner in [
            root for root in roots if roots[root] == ReadOptions() and asked.intersection(root.parents)
        ]:
            del roots[inner]
        roots |= dict.fromkeys(sorted(asked), options)
    for path in sorted(asked - roots.keys()):
        outer = next((each for each in path.parents if each in roots), None)
        if outer and (files := [file for file in everything(outer).files if is_under(file.address, path)]):
            problems = [each for each in everything(outer).problems if is_under(each.address, path)]
            found.add(Listing(files, problems), roots[outer])
        else:
            roots[path] = roots[outer] if outer else ReadOptions()
    for root in sorted(roots):  # a folder sorts before what is in it, so inner roots win
        if root in asked or asked.intersection(root.parents):
            found.add(listing(root, roots[root]), roots[root])
    return found.without_repeats()
