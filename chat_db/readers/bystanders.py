"""Files that lie in a working folder and are no texts: chat-db's own, backups, and what comes with OCR or Sefaria."""

import re
import zipfile
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from chat_db.errors import ChatDbError
from chat_db.readers import sefaria_schemas
from chat_db.readers.formats import PICTURES, suffix
from chat_db.readers.model import Listing, SourceFile
from chat_db.readers.names import some
from chat_db.readers.storage import opened

_GLANCE = 4096
_BACKUP = re.compile(r"(.+?)(?:\.~[0-9]+)?~|#(.+)#|(.+)\.(?:bak|orig|old|backup)", re.IGNORECASE)
_OWN_START = {
    ".html": "<title>.* · chat-db</title>".encode(),
    ".png": b"chat-db",
    ".svg": b"chat-db",
    ".toml": b"# Studies for chat-db",
    ".docx": b'Id="chat-db"',
    ".duckdb": b"DUCK",
    ".csv": rb"(?s)\A[^\n]*document_id.*\b[1-9][0-9]{14}\b",  # from `sql` or the page, with nothing beside it
    ".json": rb'"exported_at"|"document_id": ?[1-9][0-9]{14}\b',
}
_OWN_START[".htm"] = _OWN_START[".html"]
_OCR_RECORD = rb"<(?:\w+:)?(?:mets|trpDoc|trpDocMetadata)[\s>]"


def pass_over(files: list[SourceFile], listing: Listing) -> list[SourceFile]:
    """The files that may be texts. The others are named, a line to each kind."""
    addresses = {file.address for file in files}
    pages = {Path(file.name).stem for file in files if suffix(file.name) == ".xml"}
    kinds = defaultdict(list)
    for file in files:
        with suppress(ChatDbError):  # its reader names the fault
            if kind := _kind(file, addresses, pages):
                kinds[kind].append(file)
    for kind, some_files in kinds.items():
        listing.notes.append(f"{kind} are passed over: {some([file.name for file in some_files])}.")
        listing.passed_over |= dict.fromkeys(
            (file.address for file in some_files), "it is no text of its own"
        )
    return [file for file in files if file.address not in listing.passed_over]


def _kind(file: SourceFile, addresses: set[str], pages: set[str]) -> str | None:
    path, ending = Path(file.address), suffix(file.name)
    if backup := _BACKUP.fullmatch(file.name):
        return "Backups" if str(path.with_name(backup[backup.lastindex or 0])) in addresses else None
    if ending == ".json" and path.parent.name == sefaria_schemas.FOLDER:
        return "Sefaria's schemas, which only name sections,"
    if (ending in PICTURES and path.stem in pages) or (
        ending == ".xml" and re.search(_OCR_RECORD, _start(file))
    ):
        return "The pictures and records that come with OCR"
    # A study is exported as NAME.TABLE.csv, beside NAME.csv.about.json.
    abouts = (
        f"{each}{path.suffix}.about.json"
        for each in (path.with_suffix(""), path.with_suffix("").with_suffix(""))
    )
    if any(each in addresses for each in abouts) or _is_own(file, ending):
        return "Reports and exports of chat-db"
    return None


def _is_own(file: SourceFile, ending: str) -> bool:
    if ending == ".xlsx":
        with opened(file) as (stream, _), zipfile.ZipFile(stream) as package:
            sheets = [
                name for name in package.namelist() if re.fullmatch(r"xl/worksheets/sheet[0-9]+\.xml", name)
            ]
            ends = [name for name in [*sheets[-1:], "xl/sharedStrings.xml"] if name in package.namelist()]
            return any(b">exported_at<" in package.open(name).read(10_000_000) for name in ends)
    if ending == ".parquet":
        with opened(file) as (stream, size):
            stream.seek(max(size - 1_000_000, 0))
            return b'"exported_at"' in stream.read()
    return ending in _OWN_START and bool(re.search(_OWN_START[ending], _start(file)))


def _start(file: SourceFile) -> bytes:
    with opened(file) as (stream, _):
        return stream.read(_GLANCE)
