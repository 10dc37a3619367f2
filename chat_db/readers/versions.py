"""One Hebrew version of each of Sefaria's works, chosen from the files' first and last lines."""

import os
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

import orjson

from chat_db.decoding import decode
from chat_db.errors import ChatDbError
from chat_db.readers import sefaria_csv, sefaria_schemas, sefaria_text
from chat_db.readers.formats import suffix
from chat_db.readers.model import Listing, ReadOptions, SourceFile
from chat_db.readers.names import some, tidy
from chat_db.readers.sefaria_json import merged_from
from chat_db.readers.sefaria_sections import is_translation, translations
from chat_db.readers.storage import load, opened
from chat_db.readers.walking import on_disk

_GLANCE = 4096
_FIELD = re.compile(rb'"(title|versionTitle|language|actualLanguage|work|meta)"\s*:\s*("(?:[^"\\]|\\.)*")')
_NEEDED = {"title", "versionTitle", "language"}
_OF_CLTK = {"work", "meta"}
_STARTS_IN_LATIN = re.compile(rb'(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0"]*[A-Za-z0-9]')


@dataclass(frozen=True)
class _Version:
    file: SourceFile
    title: str
    name: str
    is_translation: bool
    is_cltk: bool = False


def choose_versions(
    listing: Listing, options: ReadOptions, described: set[str], near: list[SourceFile]
) -> None:
    """Pass over translations and further versions, and say so. `described` files have a metadata row.

    Each file that is taken gets its schema, from among the files `near` it or from a folder above.
    """
    works: dict[tuple[str, str | None], list[_Version]] = defaultdict(list)
    translated = []
    for version in filter(None, map(_identify, listing.files)):
        if not version.is_translation:
            works[version.title, version.file.labels.get("work")].append(version)
        elif version.file.address not in described:  # one that was asked for is refused aloud
            translated.append(version)
    left = list(translated)
    if translated:
        names = some([f"{each.title} ({each.name})" for each in translated])
        listing.notes.append(f"Translations are passed over: {names}.")
    schemas: dict[str, SourceFile | None] = {}
    by_address = {file.address: file for file in near}
    for (title, _), versions in works.items():
        taken = _choose(versions, options, described) if len(versions) > 1 else versions
        schemas |= {each.file.address: _schema(each, by_address) for each in taken}
        if others := [each for each in versions if each not in taken]:
            left += others
            hint = "" if options.all_versions else " --all-versions takes each version as a witness."
            listing.notes.append(f"{title}: took {_named(taken)}; passed over {_named(others)}.{hint}")
    listing.passed_over |= {each.file.address: "another version is taken in its place" for each in left}
    listing.files = [
        replace(file, schema=schemas.get(file.address))
        for file in listing.files
        if file.address not in listing.passed_over
    ]


def _schema(version: _Version, near: dict[str, SourceFile]) -> SourceFile | None:
    if suffix(version.file.name) == ".txt":  # which names its levels
        return None
    names = sefaria_schemas.file_names(version.title)
    for folder in Path(version.file.address).parents:
        for each in names:
            address = os.path.join(folder, sefaria_schemas.FOLDER, each)  # noqa: PTH118 (many times as fast)
            with suppress(OSError):
                return near.get(address) or on_disk(Path(address), os.stat(address))  # noqa: PTH116
    return None


def _choose(versions: list[_Version], options: ReadOptions, described: set[str]) -> list[_Version]:
    witnesses = [
        each for each in versions if each.file.labels.get("witness") != options.labels.get("witness")
    ]
    candidates = [each for each in versions if each not in witnesses]
    candidates = [
        each for each in candidates if not each.is_cltk
    ] or candidates  # which only repeats the others
    ranked = (
        sorted(
            (each for each in candidates if not _is_mixed(each)),
            key=lambda each: (
                each.file.address not in described,
                each.name != "merged",  # which has every section that any version has
                not each.file.address.lower().endswith(".json"),
                -each.file.size,
            ),
        )
        or candidates
    )
    if not options.all_versions:
        return witnesses or ranked[:1]
    taken = list(witnesses)
    for each in ranked:
        if each.name != "merged" and all(each.name != other.name for other in taken):
            taken.append(each)
    return taken or ranked[:1]


def _named(versions: list[_Version]) -> str:
    names = []
    for each in versions:
        path = Path(each.file.address)
        name = path.name if path.stem == each.name else f"'{each.name}' ({path.name})"
        names.append(f"{name} of cltk" if each.is_cltk else name)
    return some(names)


def _is_mixed(version: _Version) -> bool:
    """Whether it is merged from a translation too. Its faults are for its reader to name."""
    with suppress(ChatDbError, orjson.JSONDecodeError, AttributeError):
        if version.name == "merged" and suffix(version.file.name) != ".csv":
            text = decode(load(version.file))
            header = sefaria_text.header(text)
            return bool(translations(header.merged_from if header else merged_from(orjson.loads(text))))
    return False


def _identify(file: SourceFile) -> _Version | None:
    """Which version of which work a file is, if it is Sefaria's. Its faults are for its reader to name."""
    ending = suffix(file.name)
    if ending not in (".json", ".txt", ".csv"):
        return None
    try:
        with opened(file) as (stream, size):
            return _from_json(file, stream, size) if ending == ".json" else _from_text(file, stream)
    except (ChatDbError, orjson.JSONDecodeError):
        return None


def _from_json(file: SourceFile, stream: IO[bytes], size: int) -> _Version | None:
    try:
        fields = _fields(stream.read(_GLANCE))
        if not fields.keys() >= _NEEDED:
            stream.seek(max(0, size - _GLANCE))
            fields = _fields(stream.read(_GLANCE)) | fields
    except orjson.JSONDecodeError:
        fields = {}
    if fields.keys() == _OF_CLTK:  # only its path names its version and language
        path = Path(file.address)
        foreign = path.parent.name == "English" or is_translation("", path.stem)
        return _Version(file, fields["work"], path.stem, foreign, is_cltk=True)
    if not fields.keys() >= _NEEDED:  # saved again by another program, or with a long schema
        stream.seek(0)
        fields = _fields(decode(stream.read(size)).encode())
    if "title" not in fields or "versionTitle" not in fields:
        return None
    language = fields.get("actualLanguage") or fields.get("language", "")
    name = fields["versionTitle"]
    return _Version(file, fields["title"], name, is_translation(language, name))


def _fields(data: bytes) -> dict[str, str]:
    return {name.decode(): tidy(orjson.loads(value)) for name, value in reversed(_FIELD.findall(data))}


def _from_text(file: SourceFile, stream: IO[bytes]) -> _Version | None:
    start = stream.read(2 * _GLANCE)
    if not _STARTS_IN_LATIN.match(start):
        return None
    whole_lines = max(start.rfind(b"\n"), start.rfind(b"\r")) + 1 & ~1  # an even cut suits UTF-16 too
    text = decode(start[:whole_lines])
    if columns := sefaria_csv.versions(text, strict=False):
        return _Version(file, columns[0].title, columns[0].name, columns[0].is_translation)
    header = sefaria_text.header(text)
    if not header:
        return None
    return _Version(
        file, header.title, header.version, not header.is_hebrew or is_translation("", header.version)
    )
