"""What Sefaria's formats share: which level of sections is a document, its name, and the work's labels."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from chat_db.decoding import unify_line_ends
from chat_db.errors import ChatDbError
from chat_db.readers.markup import strip_markup
from chat_db.readers.model import Document, ReadOptions
from chat_db.readers.names import some, tidy, unpointed

_RESPONSUM = re.compile("t[e']?shuvah?|respons(?:um|a)|she?'?e[ie]?lah?|question", re.IGNORECASE)
_UNIT = re.compile("siman|chapter|perek|daf|mitzvah?|gate|letter|essay|sermon|psalm|remez", re.IGNORECASE)
_CONTAINER = re.compile("volume|part|c?helek|book|year|masechet|tractate|seder|klal", re.IGNORECASE)
_HEBREW = ("", "he", "heb", "hebrew", "arc", "tmr", "jpa")  # with the codes of Aramaic
_LANGUAGE_MARK = re.compile(
    r"\[\s*(?:yi|yid|yiddish|jrb|lad|jpr|ar|fa|en|de|fr|es|ru|it|pt|pl|nl|fi|eo|ro|hu)\s*\]\W*$",
    re.IGNORECASE,
)

Segment = tuple[
    tuple[str, ...], list[str], list[str], str
]  # a part's titles, its levels' names, numbers, text


def document_depth(names: Sequence[str]) -> int:
    """How many levels of numbering name one document, given the levels' names; 0 for the whole.

    A responsum wherever there is one. Else the first chapter-like level, so a commentary's
    document is the chapter and not the verse. Paragraphs are never documents.
    """
    for depth, name in enumerate(names, 1):
        if _RESPONSUM.fullmatch(name):
            return depth
    for depth, name in enumerate(names[:-1] or names, 1):
        if _UNIT.fullmatch(name) and not (name.lower() == "gate" and len(names) > 2):
            return depth
    if len(names) > 2 and _CONTAINER.fullmatch(names[0]):
        return 2
    return 1 if len(names) > 1 else 0


def passage(titles: Sequence[str], numbers: Sequence[str]) -> str | None:
    """A section's path: `12`, `2a`, `1.34`, or `Part One, Second Gate 3`."""
    return f"{', '.join(filter(None, titles))} {'.'.join(numbers)}".strip() or None


def labels(options: ReadOptions, **stated: object) -> dict[str, str]:
    """The labels that a file states. When every version is taken, each is a witness."""
    found = {name: tidy(value) for name, value in stated.items() if isinstance(value, str) and tidy(value)}
    if found.get("licence", "").lower() == "unknown":
        del found["licence"]
    if options.all_versions and "version" in found:
        found["witness"] = found["version"]
    return found


def number(index: int, level: str) -> str:
    """Of the section at an index from 0. The first page is 1a."""
    return f"{index // 2 + 1}{'ab'[index % 2]}" if level.lower() == "daf" else str(index + 1)


def documents(segments: Iterable[Segment], witness: str = "") -> list[Document]:
    texts = defaultdict(list)
    for titles, names, numbers, text in segments:
        texts[passage(titles, numbers[: document_depth(names)])].append(strip_markup(unify_line_ends(text)))
    labels = {"witness": witness, "version": witness} if witness else {}
    return [Document("\n".join(lines), name, labels) for name, lines in texts.items()]


def is_translation(language: str, version: str) -> bool:
    """Sefaria files Yiddish and Judeo-Arabic under Hebrew, with `[yi]` or the like after the version."""
    marked = _LANGUAGE_MARK.search(tidy(version))
    code = re.split("[-_.]", unpointed(language).strip().lower())[0]  # he-IL is he
    return code not in _HEBREW or bool(marked)


def translations(versions: Iterable[str]) -> list[str]:
    return [version for version in versions if is_translation("", version)]


def check_original(language: str, version: str, merged_from: Iterable[str] = ()) -> None:
    if is_translation(language, version):
        raise ChatDbError("It is a translation, not the Hebrew text. Take the work's Hebrew version.")
    if mixed := [f"'{each}'" for each in translations(merged_from)]:
        raise ChatDbError(
            f"It is merged from the Hebrew and a translation, {some(mixed)}, and does not say which sections are "
            "which. Take one Hebrew version of the work, as `chat-db fetch` does."
        )
