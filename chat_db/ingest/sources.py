"""The files that the warehouse knows, and how they and their documents keep their identity."""

import json
import re
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

import polars as pl
from xxhash import xxh3_128_hexdigest

from chat_db import digests
from chat_db.readers.model import ReadOptions, SourceFile
from chat_db.readers.names import tidy
from chat_db.store.sqltext import Connection
from chat_db.store.tables import overwrite

# A document_id is five digits for the work, four for the file and six for the section. So it depends on
# no order of ingest, a work's rows lie together, and R and Excel hold it exactly.
MAX_DOCUMENTS = 999_999
_AS_JSON = ("given", "kept", "own", "blanks", "by_path", "is_page", "copy_of", "copy_state")
_PAGE_FOLDERS = re.compile("(?:page|alto|ocr|export|output|xml|pagexml)s?", re.IGNORECASE)


@dataclass
class Source:
    source_id: int
    address: str
    stamp: str = ""
    reading: str = ""
    content_digest: str = ""
    forms_digest: str = ""
    default_work: str = ""
    removed: list[str] = field(default_factory=list)  # works, and single sections after an @
    by_path: bool = False  # removed as a file, and not by the name of its work
    given: dict[str, str] = field(default_factory=dict)  # by metadata and options
    kept: dict[str, str] = field(default_factory=dict)  # given before a move
    own: dict[str, str] = field(default_factory=dict)  # stated by the file
    blanks: list[str] = field(default_factory=list)  # left empty in its row of metadata
    is_page: bool = False
    copy_of: int = 0  # the source that counts in its place
    copy_state: str = ""  # of the two, when that was decided

    @property
    def labels(self) -> dict[str, str]:
        labels = {
            name: value for name, value in self.own.items() if name != "witness" or name not in self.blanks
        }
        labels |= {name: value for name, value in self.kept.items() if name not in self.blanks}
        page = {"passage": Path(self.address).stem} if self.is_page else {}
        return {"work": self.default_work} | page | labels | self.given

    def restore(self, names: list[str]) -> None:
        """Forgets that these were removed, and has the file read again."""
        self.removed = [each for each in self.removed if each not in names]
        self.by_path, self.stamp, self.content_digest = self.by_path and bool(self.removed), "", ""

    def relabel(self, file: SourceFile) -> None:
        """A file takes its labels along when it moves, unless it is given a work or stays under its sheet."""
        if file.address != self.address:
            has_its_row = file.blanks is not None and Path(file.address).parent == Path(self.address).parent
            self.kept = {} if "work" in file.labels or has_its_row else self.kept | self.given
        elif file.labels != self.given:
            self.kept = {}
        self.address, self.given, self.blanks = file.address, dict(file.labels), list(file.blanks or [])


def load(connection: Connection) -> dict[int, Source]:
    rows = connection.sql("from store.sources").pl().to_dicts()
    return {row["source_id"]: Source(**json.loads(row.pop("labels")), **row) for row in rows}


def save(connection: Connection, sources: Iterable[Source]) -> None:
    rows = [asdict(source) for source in sources]
    for row in rows:
        row["labels"] = json.dumps({name: row.pop(name) for name in _AS_JSON})
    frame = pl.DataFrame(rows, schema_overrides={"removed": pl.List(pl.String)})
    overwrite(connection, "store.sources", frame)


def reading(file: SourceFile, options: ReadOptions) -> str:
    """The options and the code that decide what is read from a file, as opposed to how it is labelled."""
    schema = [file.schema.stamp] if file.schema else []
    return json.dumps(
        [options.split, options.drop_brackets, options.all_versions, digests.reading(), *schema]
    )


def digest(data: bytes) -> str:
    return xxh3_128_hexdigest(data)


def _number(text: str, below: int) -> int:
    return int(digest(text.encode(errors="replace")), 16) % below


def new_source_id(source: Source, taken: Container[int]) -> int:
    name = f"{source.labels.get('witness')}/{Path(source.address).name}"
    number = (10_000 + _number(source.labels["work"], 80_000)) * 10_000 + _number(name, 10_000)
    while number in taken:
        number += 1
    return number


def folder_of_pages(address: str) -> Path:
    """Transkribus puts a book's pages in `page` and `alto`, inside the folder that names it."""
    folders = Path(address).parents
    return next(
        (each for each in folders if each.name and not _PAGE_FOLDERS.fullmatch(each.name)), folders[0]
    )


def default_work(address: str, is_page: bool, known: Iterable[Source], taken: Container[str]) -> str:
    """The name of the file, or of a page's folder; with the folder above if another work has that name."""
    path = Path(address)
    if is_page:
        folder = folder_of_pages(address)
        if fellow := next(
            (each for each in known if each.is_page and folder_of_pages(each.address) == folder), None
        ):
            return fellow.default_work
        path = folder.parent / f"{folder.name.removesuffix('.zip') or path.stem}.xml"
    stem, above = tidy(path.stem) or path.stem, tidy(path.parent.name)
    name = stem if stem not in taken else f"{stem} ({above})"
    copy = 1
    while name in taken:
        copy += 1
        name = f"{stem} ({above} {copy})"
    return name


def document_ids(
    source_id: int, sections: list[tuple[str | None, str]], earlier: list[tuple[str | None, str, int]]
) -> list[int]:
    """Numbers the (passage, digest) sections of a file, keeping the numbers of its earlier ones.

    A section is known again by its passage and text, or else by its passage alone.
    """
    numbers: dict[int, int] = {}
    used: set[int] = set()
    for width in (2, 1):
        waiting: dict[tuple, list[int]] = {}
        for row in reversed(earlier):
            if row[2] not in used:
                waiting.setdefault(row[:width], []).append(row[2])
        for index, section in enumerate(sections):
            if index not in numbers and waiting.get(section[:width]):
                numbers[index] = waiting[section[:width]].pop()
                used.add(numbers[index])
    base = source_id * (MAX_DOCUMENTS + 1)
    used.update(row[2] for row in earlier)  # a deleted section's number is not given to another
    names = Counter(passage for passage, _ in sections)
    numbered = all(passage and passage.isdecimal() and count == 1 for passage, count in names.items())
    free = (base + slot for slot in range(MAX_DOCUMENTS + 1) if base + slot not in used and slot)
    for index, (passage, _) in enumerate(sections):
        if index not in numbers:
            wanted = base + (int(passage) if passage and numbered else index + 1) % (MAX_DOCUMENTS + 1)
            numbers[index] = next(free) if wanted in used else wanted
            used.add(numbers[index])
    return [numbers[index] for index in range(len(sections))]
