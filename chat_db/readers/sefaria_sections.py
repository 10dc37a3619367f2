"""What Sefaria's JSON and text files share: which level of sections is a document, and its name."""

import re
from collections.abc import Sequence

from chat_db.readers.model import ReadOptions
from chat_db.readers.names import tidy

_RESPONSUM = re.compile("t[e']?shuvah?|respons(?:um|a)|she?'?e[ie]?lah?|question", re.IGNORECASE)
_UNIT = re.compile("siman|chapter|perek|daf|mitzvah?|gate|letter|essay|sermon|psalm|remez", re.IGNORECASE)
_CONTAINER = re.compile("volume|part|c?helek|book|year|masechet|tractate|seder|klal", re.IGNORECASE)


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
