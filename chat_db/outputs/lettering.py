"""Names in charts: whole, in several lines if need be, and with their Hebrew in order."""

import textwrap
from collections.abc import Iterable

from chat_db.wording import CLOSES, OPENS, isolated

LONGEST = 240  # characters; only what is longer is cut
LETTER = 0.6 / 72  # its width in inches, for each point of size
LINE = 0.17  # its height in inches


def lines(text: str, width: int) -> str:
    """An English text. A name in it that is parted at a line's end stays one piece in both lines."""
    found, depth = [], 0
    for line in textwrap.wrap(text, width, break_on_hyphens=False):
        opening = OPENS * depth
        depth = max(depth + line.count(OPENS) - line.count(CLOSES), 0)
        found.append(f"\u200e{opening}{line}{CLOSES * depth}")
    return "\n".join(found)


def name(value: object, width: int = LONGEST) -> str:
    text = str(value)
    return lines(isolated(text if len(text) <= LONGEST else text[: LONGEST - 41] + "…" + text[-40:]), width)


def height(labels: Iterable[str]) -> int:
    """The lines of the tallest."""
    return max((each.count("\n") + 1 for each in labels), default=1)


def width(labels: Iterable[str]) -> int:
    """The letters of the widest."""
    return max((sum(map(str.isprintable, line)) for each in labels for line in each.split("\n")), default=0)
