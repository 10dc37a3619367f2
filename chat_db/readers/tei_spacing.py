"""Which white space in a transcription parts words, and which is only the file's indentation.

An XML editor puts a line break between two tags whether or not a space was there, so
`וא<c>ת</c>` + `<c>ה</c>` and `<damage>יכול</damage>` + `<damage>ליכנס</damage>` look alike.
Such places are marked while reading, and settled here by the letters and the witness's own words.
"""

import re

from chat_db.readers.names import unpointed

JOIN = "\x01"  # the word goes on, whatever white space is around
LIKELY_JOIN = "\x02"
LIKELY_SPACE = "\x03"

_DOUBT = re.compile(f"([{LIKELY_JOIN}{LIKELY_SPACE}]+)")
_WORD = re.compile("[א-ת]+(?:['\"][א-ת]+)*'?")
_FINALS = "ךםןףץ"


def settle_spacing(texts: list[str]) -> list[str]:
    """The texts of one witness with every mark replaced by a space or by nothing."""
    texts = [_without_joins(text) for text in texts]
    certain = " ".join(chunk for text in texts for chunk in text.split() if not _DOUBT.search(chunk))
    known = set(_WORD.findall(unpointed(certain)))
    return [
        "\n".join(
            " ".join(_settle(chunk, known) for chunk in line.split())
            for line in text.split("\n")
            if line.strip()
        )
        for text in texts
    ]


def _without_joins(text: str) -> str:
    around = f" \n{LIKELY_JOIN}{LIKELY_SPACE}"
    text = "".join(part.strip(around) for part in text.split(JOIN))
    text = re.sub("([׳'])[׳']+(?![א-ת])", r"\1", text)  # typed once as a letter and again as a mark
    lines = (line.split() for line in text.split("\n"))
    return "\n".join(" ".join(filter(None, (chunk.strip(around) for chunk in line))) for line in lines)


def _settle(chunk: str, known: set[str]) -> str:
    first, *rest = _DOUBT.split(chunk)
    words = [first]
    for marks, piece in zip(rest[::2], rest[1::2], strict=True):
        if _is_one_word(unpointed(words[-1][-50:]), unpointed(piece), LIKELY_SPACE not in marks, known):
            words[-1] += piece
        else:
            words.append(piece)
    return " ".join(words)


def _is_one_word(left: str, right: str, likely: bool, known: set[str]) -> bool:
    if not left or not right or left + right in known:
        return True
    if left[-1] in _FINALS + "'":
        return False
    if len(left) == 1 or len(right) == 1:
        return True
    return likely and not (left in known and right in known)
