"""Sefaria's CSV download: five rows on its versions, then a row for each segment and a column for each version."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from chat_db.errors import ChatDbError
from chat_db.readers import sefaria_schemas, sefaria_sections
from chat_db.readers.grids import csv_cells
from chat_db.readers.model import Book, ReadOptions
from chat_db.readers.names import some, tidy
from chat_db.readers.sefaria_sections import Segment

_START = re.compile(
    r'^\W*Index\s+Title"?\s*([,;\t|]).*\n(?:\W*\n)*\W*Version\s+Title', re.IGNORECASE | re.MULTILINE
)
_ABOUT = ("index title", "version title", "language", "version source", "version notes")
_REFERENCE = re.compile(r"(.*?)(?: ([0-9]+[ab]?(?::[0-9]+[ab]?)*))?")


@dataclass(frozen=True)
class Version:
    title: str
    name: str
    language: str
    texts: list[tuple[str, str]]  # by reference

    @property
    def is_translation(self) -> bool:
        return sefaria_sections.is_translation(self.language, self.name)


def versions(text: str, strict: bool = True) -> list[Version]:
    """The Hebrew ones first; none if the table is not Sefaria's."""
    if not (start := _START.search(text, 0, 5000)):
        return []
    rows = [row for _, row in csv_cells(text[start.start() :], start[1], strict=strict) if any(row)]
    about = {tidy(row[0]).lower(): row for row in rows[: len(_ABOUT)] if tidy(row[0]).lower() in _ABOUT}
    found = []
    for column in range(1, len(rows[0])):
        title, name, language = (tidy("".join(about.get(key, [])[column : column + 1])) for key in _ABOUT[:3])
        texts = [(tidy(row[0]), row[column]) for row in rows[len(about) :] if len(row) > column]
        found += [Version(title, name, language, texts)] if title else []
    if strict and not found:
        raise ChatDbError("It is Sefaria's CSV, but its first row names no work. Download it again.")
    return sorted(found, key=lambda each: each.is_translation)


def parse(found: list[Version], options: ReadOptions, schema: bytes) -> Book:
    first, levels = found[0], sefaria_schemas.levels(schema)
    sefaria_sections.check_original(first.language, first.name)
    taken = [each for each in found if not each.is_translation] if options.all_versions else [first]
    segments = [list(_segments(each, levels)) for each in taken]
    documents = [
        document
        for version, own in zip(taken, segments, strict=True)
        for document in sefaria_sections.documents(own, version.name if len(taken) > 1 else "")
    ]
    notes = [sefaria_schemas.MISSING] if any(names[:3] == [""] * 3 for _, names, _, _ in segments[0]) else []
    if others := [f"'{each.name}'" for each in found[len(taken) :]]:
        notes.append(f"Of its versions, {some(others)} is passed over.")
    return Book(
        documents, sefaria_sections.labels(options, work=first.title, version=first.name), notes=notes
    )


def _segments(version: Version, levels: sefaria_schemas.Levels) -> Iterator[Segment]:
    parts = {", ".join(titles): names for titles, names in levels.items()}
    for reference, text in version.texts:
        if text.strip() and (found := _REFERENCE.fullmatch(reference.removeprefix(version.title))):
            part, numbers = found[1].strip(", "), found[2].split(":") if found[2] else []
            names = parts.get(part) or ["Daf" if each[-1] in "ab" else "" for each in numbers]
            yield (part,), names, numbers, text
