"""Names and labels as people type them."""

import re
import unicodedata
from collections.abc import Sequence

_INVISIBLE = re.compile("[\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
HEBREW = re.compile("[א-ת\ufb1d-\ufb4f]")
_CONTROL = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f]")
POINTS = "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]"  # with the accents
GOES_ON = "[א-יכלמנ-עפצ-ת]"  # any letter but a final one
_POINTS = re.compile(POINTS)
_QUOTES = str.maketrans("״“”׳‘’", "\"\"\"'''")


def tidy(name: str) -> str:
    """The name without invisible marks and stray spaces, composed."""
    name = _CONTROL.sub("", _INVISIBLE.sub("", name))
    return " ".join(unicodedata.normalize("NFC", name).split())


def unpointed(text: str) -> str:
    """The letters alone, with one way to type geresh and gershayim."""
    return with_plain_quotes(_POINTS.sub("", _INVISIBLE.sub("", unicodedata.normalize("NFKD", text))))


def with_plain_quotes(text: str) -> str:
    return text.translate(_QUOTES).replace("''", '"')


def some(names: Sequence[str], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
