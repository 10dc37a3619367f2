"""Files that come through the pages. Each upload is a folder of plain files in the warehouse's `uploads`."""

import re
import shutil
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date
from itertools import count
from pathlib import Path
from typing import IO, Any

from pathvalidate import sanitize_filename

from chat_db import readers
from chat_db.errors import ChatDbError
from chat_db.files import replacing
from chat_db.ingest import preview, roots, sources, sync
from chat_db.ingest.report import IngestReport
from chat_db.readers import limits, sefaria_schemas
from chat_db.readers.formats import refusal
from chat_db.readers.metadata import is_metadata
from chat_db.readers.model import ReadOptions, SourceFile
from chat_db.readers.path_labels import folders
from chat_db.readers.walking import reading_order
from chat_db.store.database import Database

FOLDER = "uploads"
UNREAD, EARLIER = ".unread", ".earlier"  # in an upload; ingest passes over hidden folders
_NAME = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}-[0-9]+")


@dataclass(frozen=True)
class Upload:
    name: str
    path: Path
    options: ReadOptions | None  # that it was added with; None while it waits

    def files(self) -> list[str]:
        """Their paths within it."""
        inside = (each.relative_to(self.path) for each in self.path.rglob("*") if each.is_file())
        shown = (each.as_posix() for each in inside if not any(part[0] == "." for part in each.parts))
        return sorted(shown, key=reading_order)

    def stamp(self) -> object:
        """Changes with any of its files."""
        return tuple((name, (self.path / name).stat().st_mtime_ns) for name in self.files())

    def levels(self) -> list[list[str]]:
        """The names at each level of its folders and archives, which `folder_labels` can turn into labels."""
        paths = [folders(each, self.path) for each in readers.find(self.path, ReadOptions()).files]
        depth = max(map(len, paths), default=0)
        return [list(dict.fromkeys(each[at] for each in paths if at < len(each))) for at in range(depth)]


class Uploads:
    """Only `add` writes the database."""

    FILE_BYTES, TOTAL_BYTES, FILES = limits.FILE_BYTES, limits.ARCHIVE_BYTES, limits.ARCHIVE_FILES

    def __init__(self, database: Database) -> None:
        self._database, self.folder = database, database.folder / FOLDER

    def all(self) -> list[Upload]:
        """The latest first."""
        with self._database.read() as connection:
            added = roots.load(connection)
            roots.follow_warehouse(connection, self._database.folder, added, [])
        paths = [each for each in self.folder.glob("*") if _NAME.fullmatch(each.name) and each.is_dir()]
        paths.sort(key=lambda path: reading_order(path.name), reverse=True)
        return [Upload(path.name, path, added.get(path, added.get(self.folder))) for path in paths]

    def get(self, name: str) -> Upload:
        if found := next((each for each in self.all() if each.name == name), None):
            return found
        raise ChatDbError(f"There is no upload '{name}'. It may have been discarded.")

    def receive(self, files: Iterable[tuple[str, IO[bytes]]], into: str | None = None) -> Upload:
        """Saves named streams in a new upload, or in one that is there, where each replaces its namesake."""
        named = [(_inside(name), stream) for name, stream in files]
        named = [(path, stream) for path, stream in named if path.parts]
        upload = self.get(into) if into else None
        if upload:
            namesakes = _only_of_their_name(upload)
            named = [(namesakes.get(str(path), path), stream) for path, stream in named]
        _check(named, upload)
        folder = upload.path if upload else self._new_folder()
        try:
            with ExitStack() as drafts:
                for path, stream in named:
                    (folder / path).parent.mkdir(parents=True, exist_ok=True)
                    if (folder / path).exists():
                        _keep_copy(folder, path)
                    with drafts.enter_context(replacing(folder / path)).open("wb") as draft:
                        shutil.copyfileobj(stream, draft)
        except OSError as error:
            if not upload:
                shutil.rmtree(folder, ignore_errors=True)
            raise ChatDbError(f"The files could not be saved in {self.folder}: {error.strerror}.") from error
        return upload or Upload(folder.name, folder, None)

    def _new_folder(self) -> Path:
        for number in count(1):
            try:
                (folder := self.folder / f"{date.today()}-{number}").mkdir(parents=True)
                break
            except FileExistsError:
                continue
            except OSError as error:
                raise ChatDbError(f"Cannot write in {self.folder}: {error.strerror}.") from error
        return folder

    def preview(self, name: str, **options: Any) -> IngestReport:
        """How it would be split and labelled. The options are those of `ingest`."""
        return preview.preview(self._database, [self.get(name).path], ReadOptions(**options))

    def add(self, name: str, **options: Any) -> IngestReport:
        """Ingests it. An unreadable file is set aside, or every refresh would name it; not if metadata may need it."""
        upload = self.get(name)
        report = sync.ingest(self._database, [upload.path], ReadOptions(**options))
        files, known = upload.files(), self._known(upload)
        if known and not any(is_metadata(Path(each).name) for each in files):
            unread = {Path(each.address) for each in report.problems} - known
            for each in (each for each in files if upload.path / each in unread):
                (upload.path / UNREAD / each).parent.mkdir(parents=True, exist_ok=True)
                (upload.path / each).replace(upload.path / UNREAD / each)
        return report

    def _known(self, upload: Upload) -> set[Path]:
        """Its files and folders that have given texts to the warehouse."""
        with self._database.read() as connection:
            known = sources.load(connection).values()
            roots.follow_warehouse(connection, self._database.folder, roots.load(connection), known)
        addresses = [Path(each.address) for each in known]
        return {path for each in addresses if upload.path in each.parents for path in [each, *each.parents]}

    def discard(self, name: str, file: str | None = None) -> None:
        """Deletes an upload, or one of its files, if no text of the warehouse is from it."""
        upload = self.get(name)
        if file is not None and file not in upload.files():
            raise ChatDbError(f"The upload has no file '{file}'.")
        if upload.path / (file or "") in self._known(upload):
            raise ChatDbError("Texts of the corpus come from it, so it is kept. Remove their works instead.")
        if file:
            (upload.path / file).unlink()
        else:
            shutil.rmtree(upload.path)


def _inside(name: str) -> Path:
    """A path that stays inside any folder, whatever the name. A hidden or system file has none."""
    typed = [
        part for part in re.split(r"[/\\]", re.sub(r"^[A-Za-z]:(?=[/\\])", "", name)) if part.strip(". ")
    ]
    if any(part.lstrip().startswith(".") for part in typed):
        return Path()
    return Path(*(sanitize_filename(part, "_", platform="auto") or "_" for part in typed))


def _only_of_their_name(upload: Upload) -> dict[str, Path]:
    """A single file stands for the only one of its name, in whichever folder that lies."""
    paths = list(map(Path, upload.files()))
    counts = Counter(each.name for each in paths)
    return {each.name: each for each in paths if counts[each.name] == 1}


def _is_text(path: Path) -> bool:
    return not (refusal(path.name) or is_metadata(path.name) or path.parent.name == sefaria_schemas.FOLDER)


def _keep_copy(folder: Path, path: Path) -> None:
    kept = next(each for number in count(1) if not (each := folder / EARLIER / str(number) / path).exists())
    kept.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(folder / path, kept)


def _check(named: list[tuple[Path, IO[bytes]]], upload: Upload | None) -> None:
    """The limits of ingest, with an upload taken as one archive. No text gives way to a file that cannot be read."""
    if not named and not upload:
        raise ChatDbError("No file came. Choose files or a folder that has some.")
    sizes = {each: (upload.path / each).stat().st_size for each in upload.files()} if upload else {}
    seen = set()
    for path, stream in named:
        if (name := path.as_posix()) in seen:
            raise ChatDbError(f"Two of the files are named '{name}'. Rename one. None was saved.")
        seen.add(name)
        sizes[name] = stream.seek(0, 2)
        stream.seek(0)
        try:
            limits.check_size(sizes[name], limits.ARCHIVE_BYTES if name.lower().endswith(".zip") else None)
            if upload and upload.options and (upload.path / path).exists() and _is_text(path):
                readers.read(SourceFile(upload.path / path), stream.read(), upload.options)
                stream.seek(0)
        except ChatDbError as error:
            raise ChatDbError(f"{name}: {error} No file was saved.") from None
    if len(sizes) > limits.ARCHIVE_FILES or sum(sizes.values()) > limits.ARCHIVE_BYTES:
        raise ChatDbError(
            f"One upload holds at most {limits.ARCHIVE_FILES:,} files and {limits.ARCHIVE_BYTES // limits.MB:,} MB. "
            "Add the rest as another."
        )
