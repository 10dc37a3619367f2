"""Every file under a path, through folders and archives."""

import os
import re
import stat
from dataclasses import dataclass, field
from pathlib import Path

from chat_db.errors import ChatDbError
from chat_db.readers import limits
from chat_db.readers.model import Problem, SourceFile
from chat_db.readers.storage import explained, open_archive

_SYSTEM = re.compile(r"\..*|~\$.*|__macosx|thumbs\.db|desktop\.ini|icon\r", re.IGNORECASE | re.DOTALL)
_OUTSIDE = re.compile(r"^/|^[A-Za-z]:|(?:^|/)\.\.(?:/|$)")


@dataclass
class Walk:
    """The files under a path, in order of their names, and what could not be entered."""

    exclude: Path | None = None
    files: list[SourceFile] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    _entered: dict[str, Path] = field(default_factory=dict)

    def visit(self, path: Path, real: str | None = None) -> None:
        """Take in a path. `real` is the same without links, where that is already known."""
        try:
            with explained():
                status = path.stat()
                if stat.S_ISDIR(status.st_mode):
                    self._folder(path, real or os.path.realpath(path))
                elif not stat.S_ISREG(status.st_mode):
                    raise ChatDbError("It is no ordinary file. Save the text in one.")
                elif not _is_unicode(path):
                    raise ChatDbError("Its name is in an old encoding. Rename it.")
                elif path.suffix.lower() == ".zip":
                    self.files += self._archive(SourceFile(path, size=status.st_size), _Budget())
                else:
                    self.files.append(on_disk(path, status))
        except ChatDbError as error:
            self.problems.append(Problem(str(path).encode(errors="replace").decode(), str(error)))

    def _folder(self, path: Path, real: str) -> None:
        if self._entered and self.exclude and real == str(self.exclude):
            return
        if real in self._entered:
            self.notes.append(f"{path} is another name for {self._entered[real]}, which is read once.")
            return
        self._entered[real] = path
        with os.scandir(path) as entries:
            is_link = {
                entry.name: entry.is_symlink() for entry in entries if not _SYSTEM.fullmatch(entry.name)
            }
        for name in sorted(is_link, key=reading_order):
            self.visit(path / name, None if is_link[name] else f"{real}{os.sep}{name}")

    def _archive(self, archive: SourceFile, budget: "_Budget") -> list[SourceFile]:
        if len(archive.members) >= limits.ARCHIVE_DEPTH:
            raise ChatDbError(
                f"Archives nest here deeper than the limit of {limits.ARCHIVE_DEPTH}. Unpack the outer ones."
            )
        with explained():
            _, members = open_archive(archive.path, archive.members)
        budget.spend(len(members), sum(member.file_size for member in members.values()))
        files = []
        for name in sorted(members, key=reading_order):
            member = members[name]
            stamp = f"{member.file_size}:{member.CRC:08x}"
            file = SourceFile(archive.path, (*archive.members, name), size=member.file_size, stamp=stamp)
            if _OUTSIDE.search(name):
                cause = f"Its file '{name}' has a path that leads outside the archive. Pack it again."
                self.problems.append(Problem(archive.address, cause))
            elif any(_SYSTEM.fullmatch(part) for part in name.split("/")):
                continue
            elif not name.lower().endswith(".zip"):
                files.append(file)
            else:
                try:
                    files += self._archive(file, budget)
                except ChatDbError as error:
                    if budget.is_spent:
                        raise
                    self.problems.append(Problem(file.address, str(error)))
        return files


@dataclass
class _Budget:
    """What one archive has unpacked to so far, with the archives in it."""

    files: int = 0
    size: int = 0

    @property
    def is_spent(self) -> bool:
        return self.files > limits.ARCHIVE_FILES or self.size > limits.ARCHIVE_BYTES

    def spend(self, files: int, size: int) -> None:
        self.files += files
        self.size += size
        if self.is_spent:
            raise ChatDbError(
                f"It unpacks to more than the limit of {limits.ARCHIVE_BYTES // limits.MB:,} MB or "
                f"{limits.ARCHIVE_FILES:,} files. Unpack it and ingest the folder."
            )


def on_disk(path: Path, status: os.stat_result) -> SourceFile:
    # The change time gives away an edit that kept the size and put the old date back.
    stamp = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
    return SourceFile(path, size=status.st_size, stamp=stamp)


def reading_order(name: str) -> tuple[list[str], str]:
    """A key that puts `2.txt` before `10.txt`."""
    return [part.zfill(12) if part.isdigit() else part for part in re.split("([0-9]+)", name)], name


def _is_unicode(path: Path) -> bool:
    return not re.search("[\ud800-\udfff]", str(path))
