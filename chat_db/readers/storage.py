"""The bytes of a file, on disk or inside archives. Nothing is ever unpacked to disk."""

import io
import lzma
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import IO

from chat_db.errors import ChatDbError
from chat_db.readers import limits
from chat_db.readers.model import SourceFile

_ZIP_ERRORS = (
    RuntimeError,
    struct.error,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    ValueError,
    KeyError,
    OverflowError,
)
_UTF8_FLAG, _PASSWORD_FLAG = 0x800, 0x1
_opening = Lock()


def load(file: SourceFile) -> bytes:
    """The bytes of a file, within the limit on size."""
    with opened(file) as (stream, size):
        return stream.read(size)


@contextmanager
def opened(file: SourceFile) -> Iterator[tuple[IO[bytes], int]]:
    """A file's stream and size."""
    with explained():
        if not file.members:
            size = file.path.stat().st_size
            limits.check_size(size)
            with file.path.open("rb") as stream:
                yield stream, size
            return
        with _opening:
            archive, members = open_archive(file.path, file.members[:-1])
            member = members[file.members[-1]]
            _check_member(member)
            with archive.open(member) as stream:
                yield stream, member.file_size


@contextmanager
def explained() -> Iterator[None]:
    """Turn the errors of disks and archives into ones that name the cause."""
    try:
        yield
    except FileNotFoundError:
        raise ChatDbError("There is no such file or folder. Check the path.") from None
    except PermissionError:
        raise ChatDbError("It may not be read. Close it in other programs, or get permission.") from None
    except OSError as error:
        raise ChatDbError(f"It cannot be read ({error.strerror or error}). Try a fresh copy.") from None
    except NotImplementedError:
        raise ChatDbError("It is packed in a way that is not read. Unpack it and ingest that.") from None
    except _ZIP_ERRORS:
        raise ChatDbError("It is damaged or cut short, or not what its name says. Get a new copy.") from None


def open_archive(path: Path, members: tuple[str, ...]) -> tuple[zipfile.ZipFile, dict[str, zipfile.ZipInfo]]:
    """An archive and its files by name. The last few are remembered, as their files come in a row."""
    status = path.stat()
    return _open_archive(path, members, (status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(maxsize=limits.ARCHIVE_DEPTH)
def _open_archive(
    path: Path, members: tuple[str, ...], _stamp: tuple[int, ...]
) -> tuple[zipfile.ZipFile, dict[str, zipfile.ZipInfo]]:
    if members:
        outer, inside = open_archive(path, members[:-1])
        _check_member(inside[members[-1]])
        with outer.open(inside[members[-1]]) as stream:
            archive = zipfile.ZipFile(io.BytesIO(stream.read(inside[members[-1]].file_size)))
    else:
        archive = zipfile.ZipFile(_Reopening(path))
    files: dict[str, zipfile.ZipInfo] = {}
    for member in archive.infolist():
        name = _name(member)
        if name and not member.filename.endswith(("/", "\\")):
            if name in files:
                raise ChatDbError(f"It holds two files named '{name}'. Unpack it and ingest the folder.")
            files[name] = member
    return archive, files


class _Reopening(io.RawIOBase):
    """A file that is open only while it is read: Windows cannot move or replace an open one."""

    def __init__(self, path: Path) -> None:
        self._path, self._position = path, 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        position = offset + (0, self._position, self._path.stat().st_size)[whence]
        if position < 0:
            raise OSError("it is cut short")
        self._position = position
        return position

    def read(self, size: int | None = -1) -> bytes:
        with self._path.open("rb") as stream:
            stream.seek(self._position)
            data = stream.read(size)
        self._position += len(data)
        return data


def _name(member: zipfile.ZipInfo) -> str:
    """A member's path. Unmarked names are UTF-8 from a Mac, or DOS Hebrew from Windows."""
    name = member.filename
    if not member.flag_bits & _UTF8_FLAG:
        try:
            raw = name.encode("cp437")
            name = raw.decode("utf-8")
        except UnicodeDecodeError:
            name = raw.decode("cp862")
        except UnicodeEncodeError:
            pass  # the archive gave the name a second time, in Unicode
    return name.replace("\\", "/").removeprefix("./")


def _check_member(member: zipfile.ZipInfo) -> None:
    if member.flag_bits & _PASSWORD_FLAG:
        raise ChatDbError("It has a password. Unpack the archive and ingest the folder.")
    limits.check_size(member.file_size)
    limits.check_expansion(member.compress_size, member.file_size)


def open_package(data: bytes) -> zipfile.ZipFile:
    """A .docx or .xlsx, which are archives, if it unpacks within the limits."""
    with explained():
        package = zipfile.ZipFile(io.BytesIO(data))
    unpacked = sum(member.file_size for member in package.infolist())
    limits.check_size(unpacked)
    limits.check_expansion(len(data), unpacked)
    return package
