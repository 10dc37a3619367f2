"""One Hebrew version of each of Sefaria's works, chosen from the files' first and last lines."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import orjson

from chat_db.decoding import decode
from chat_db.errors import ChatDbError
from chat_db.readers import sefaria_text
from chat_db.readers.model import Listing, ReadOptions, SourceFile
from chat_db.readers.names import some, tidy, unpointed
from chat_db.readers.storage import opened

_GLANCE = 4096
_FIELD = re.compile(rb'"(title|versionTitle|language|actualLanguage)"\s*:\s*("(?:[^"\\]|\\.)*")')
_NEEDED = {"title", "versionTitle", "language"}
_HEBREW = ("", "he", "heb", "hebrew", "arc", "tmr", "jpa")  # with the codes of Aramaic
_STARTS_IN_LATIN = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*[A-Za-z0-9]")


@dataclass(frozen=True)
class _Version:
    file: SourceFile
    title: str
    name: str
    is_translation: bool


def is_translation(language: str, version: str) -> bool:
    """Sefaria files Yiddish and Judeo-Arabic under Hebrew, with `[yi]` or the like after the version."""
    marked = re.search(r"\[([a-z]{2,3})\]\s*$", version)
    code = re.split("[-_.]", unpointed(language).strip().lower())[0]  # he-IL is he
    return code not in _HEBREW or bool(marked and marked[1] not in _HEBREW)


def choose_versions(listing: Listing, options: ReadOptions, described: set[str]) -> None:
    """Pass over translations and further versions, and say so. `described` files have a metadata row."""
    works: dict[tuple[str, str | None], list[_Version]] = defaultdict(list)
    translations = []
    for version in filter(None, map(_identify, listing.files)):
        if not version.is_translation:
            works[version.title, version.file.labels.get("work")].append(version)
        elif version.file.address not in described:  # one that was asked for is refused aloud
            translations.append(version)
    left = list(translations)
    if translations:
        names = some([f"{each.title} ({each.name})" for each in translations])
        listing.notes.append(f"Translations are passed over: {names}.")
    for (title, _), versions in works.items():
        taken = _choose(versions, options, described) if len(versions) > 1 else versions
        if others := [each for each in versions if each not in taken]:
            left += others
            hint = "" if options.all_versions else " --all-versions takes each version as a witness."
            listing.notes.append(f"{title}: took {_named(taken)}; passed over {_named(others)}.{hint}")
    listing.passed_over += [each.file.address for each in left]
    addresses = set(listing.passed_over)
    listing.files = [file for file in listing.files if file.address not in addresses]


def _choose(versions: list[_Version], options: ReadOptions, described: set[str]) -> list[_Version]:
    witnesses = [
        each for each in versions if each.file.labels.get("witness") != options.labels.get("witness")
    ]
    ranked = sorted(
        (each for each in versions if each not in witnesses),
        key=lambda each: (
            each.file.address not in described,
            each.name != "merged",  # which has every section that any version has
            not each.file.address.lower().endswith(".json"),
            -each.file.size,
        ),
    )
    if not options.all_versions:
        return witnesses or ranked[:1]
    taken = list(witnesses)
    for each in ranked:
        if each.name != "merged" and all(each.name != other.name for other in taken):
            taken.append(each)
    return taken or ranked[:1]


def _named(versions: list[_Version]) -> str:
    files = [(each.name, Path(each.file.address)) for each in versions]
    return some([path.name if path.stem == name else f"'{name}' ({path.name})" for name, path in files])


def _identify(file: SourceFile) -> _Version | None:
    """Which version of which work a file is, if it is Sefaria's. Its faults are for its reader to name."""
    ending = file.address[-5:].lower()
    if not ending.endswith((".json", ".txt")):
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
    header = sefaria_text.header(decode(start[:whole_lines]))
    if not header:
        return None
    return _Version(
        file, header.title, header.version, not header.is_hebrew or is_translation("", header.version)
    )
