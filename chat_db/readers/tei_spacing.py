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

_DOUBT = re.compile(f"[{LIKELY_JOIN}{LIKELY_SPACE}]")
_WORD = re.compile("[א-ת]+(?:['\"][א-ת]+)*'?")
_DOUBLED_MARK = re.compile("([׳'])[׳']+(?![א-ת])|([״\"])[״\"]+")  # typed as a letter, and again as an `am`
_FINALS, _NEVER_LAST = "ךםןףץ", "כמנפצ"
_PREFIXES = re.compile("ו[בדהכלמש]|ו?ש[בהכמ]|ו?כש")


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
    text = _DOUBLED_MARK.sub(r"\1\2", text)
    lines = (line.split() for line in text.split("\n"))
    return "\n".join(" ".join(filter(None, (chunk.strip(around) for chunk in line))) for line in lines)


def _settle(chunk: str, known: set[str]) -> str:
    """Likely joins come first, so that a likely space is judged between whole words."""
    parts = re.split(f"[{LIKELY_JOIN}]*{LIKELY_SPACE}[{LIKELY_JOIN}{LIKELY_SPACE}]*", chunk)
    if len(parts) == 1 and LIKELY_JOIN not in chunk:
        return chunk
    return _joined([_joined(part.split(LIKELY_JOIN), True, known) for part in parts], False, known)


def _joined(pieces: list[str], likely: bool, known: set[str]) -> str:
    text = ""
    for piece in filter(None, pieces):
        left, right = text[-50:].rpartition(" ")[2], piece.partition(" ")[0]
        text += piece if _is_one_word(unpointed(left), unpointed(right), likely, known) else f" {piece}"
    return text


def _is_one_word(left: str, right: str, likely: bool, known: set[str]) -> bool:
    if not left or not right or left + right in known:
        return True
    if not re.search("[א-ת]", right):
        return likely or right == "'"
    if left[-1] in _FINALS + "'" or not re.search("[א-ת]", left):
        return False
    if len(left) == 1 or len(right) == 1 or (len(right) == 2 and right not in known):
        return True
    if _PREFIXES.fullmatch(left) or (left[-1] in _NEVER_LAST and left not in known):
        return True
    return likely and not (left in known and right in known)
