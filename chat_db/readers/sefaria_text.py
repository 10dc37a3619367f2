"""Sefaria's text downloads: a header, then sections under lines such as `Daf 2a` or `Teshuva 3`."""

import re
from dataclasses import dataclass

from chat_db.readers import sefaria_sections
from chat_db.readers.markup import strip_markup
from chat_db.readers.model import Book, Document, ReadOptions
from chat_db.readers.names import tidy

_HEBREW = re.compile("[א-ת]")
_SECTION = re.compile(r"([A-Za-z][A-Za-z' ]{0,30}) ([0-9]+[ab]?)")


@dataclass(frozen=True)
class Header:
    title: str
    version: str
    is_hebrew: bool
    lines: int  # how many it takes, with the repeated title
    merged_from: list[str]


def header(text: str) -> Header | None:
    """The header that a text starts with, if it is one of Sefaria's."""
    start = text[:20_000]
    blank = len(start[: len(start) - len(start.lstrip())].split("\n")) - 1
    lines = [tidy(line) for line in start.split("\n")[blank:]]
    if len(lines) < 6 or not re.match("[A-Za-z0-9]", lines[0]) or _HEBREW.search(lines[0]) or not lines[2]:
        return None
    title, hebrew_title, version, source = lines[:4]
    end = 4
    if version == "merged":  # the versions that it was made from follow, up to an empty line
        while end < len(lines) - 1 and lines[end] and lines[end] != hebrew_title:
            end += 1
    while end < len(lines) and (not lines[end] or lines[end].startswith("-")):
        end += 1
    following = lines[end] if end < len(lines) else ""
    merged_from = [line[1:] for line in lines[4:end] if line.startswith("-")]
    if following and following in (title, hebrew_title) and _HEBREW.search(hebrew_title):
        return Header(title, version, following == hebrew_title, blank + end + 1, merged_from)
    if source.startswith("http") and (_SECTION.fullmatch(following) or version == "merged"):
        return Header(title, version, True, blank + end, merged_from)
    return None


def parse(text: str, options: ReadOptions) -> Book:
    found = header(text)
    assert found
    sefaria_sections.check_original("", found.version, found.merged_from)
    lines = text.split("\n")[found.lines :]
    documents = []
    for titles, part in _parts(lines):
        documents += _documents(titles, part)
    return Book(documents, sefaria_sections.labels(options, work=found.title, version=found.version))


def _section(line: str) -> re.Match[str] | None:
    return _SECTION.fullmatch(tidy(line)) if 0 < len(line) < 50 else None


def _parts(lines: list[str]) -> list[tuple[list[str], list[str]]]:
    """The titles and lines of each part of a complex work; a simple work is one part without a title.

    A part's title is a short line that stands between empty ones. So may a paragraph, and therefore
    such lines count only in a work that opens with one or starts its numbering again after one.
    """
    filled = [index for index, line in enumerate(lines) if line.strip()]
    outermost = next((section[1] for index in filled if (section := _section(lines[index]))), None)
    titles, is_complex = set(), False
    for place, index in enumerate(filled[:-1]):
        alone = filled[place + 1] > index + 1 and (place == 0 or filled[place - 1] < index - 1)
        if alone and _looks_like_a_title(lines[index]):
            following = _section(lines[filled[place + 1]])
            restarts = bool(following and following[1] == outermost and following[2] in ("1", "1a"))
            if restarts or place == 0 or not _section(lines[filled[place - 1]]):
                titles.add(index)
                is_complex = is_complex or restarts or place == 0
    parts: list[tuple[list[str], list[str]]] = [([], [])]
    for index in filled:
        if is_complex and index in titles:
            if parts[-1][1]:
                parts.append(([], []))
            parts[-1][0].append(tidy(lines[index]))
        else:
            parts[-1][1].append(lines[index])
    return parts


def _looks_like_a_title(line: str) -> bool:
    return len(line) < 60 and bool(_HEBREW.search(line)) and not re.search(r"[<.:׃?!]", line)


def _documents(titles: list[str], lines: list[str]) -> list[Document]:
    sections = [_section(line) for line in lines]
    names = list(dict.fromkeys(section[1] for section in sections if section))
    levels = names[: sefaria_sections.document_depth([*names, ""])]
    numbers: list[str] = []
    texts: list[tuple[str | None, list[str]]] = [(sefaria_sections.passage(titles, []), [])]
    for line, section in zip(lines, sections, strict=True):
        if not section:
            texts[-1][1].append(strip_markup(line))
        elif section[1] in levels:
            numbers = [*numbers[: levels.index(section[1])], section[2]]
            texts.append((sefaria_sections.passage(titles, numbers), []))
    return [Document("\n".join(text), passage) for passage, text in texts if text]
