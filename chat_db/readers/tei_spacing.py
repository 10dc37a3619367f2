"""Which white space in a transcription parts words, and which is only the file's indentation.

An XML editor puts a line break between two tags whether or not a space was there, so
`וא<c>ת</c>` + `<c>ה</c>` and `<damage>יכול</damage>` + `<damage>ליכנס</damage>` look alike.
Such places are marked while reading, and settled here by the letters and the witness's own words.
"""

import re

from chat_db.readers.names import unpointed
from chat_db.readers.xmltree import Element, name

JOIN = "\x01"  # the word goes on, whatever white space is around
LIKELY_JOIN = "\x02"
LIKELY_SPACE = "\x03"
_PART_TO_COME, _PART = "\x04", "\x05"  # two parts of a word join; one alone is all that is left of it

_LINES = {
    "ab",
    "p",
    "l",
    "lg",
    "line",
    "item",
    "row",
    "cell",
    "sp",
    "u",
    "opener",
    "closer",
    "zone",
    "surface",
}
_LINES |= {"div", "div4", "div5", "div6", "div7"}
_PHRASES = {"s", "cl", "phr", "salute", "signed", "dateline"}
_LETTERS = {"c", "g", "damage", "unclear"}
_CHANGES = {"add", "del", "subst", "supplied"}
_HYPHENS = "-־‐¬⸗=\u00ad"
_DOUBT = re.compile(f"[{LIKELY_JOIN}{LIKELY_SPACE}]")
_WORD = re.compile("[א-ת]+(?:['\"][א-ת]+)*'?")
_DOUBLED_MARK = re.compile("([׳'])[׳']+(?![א-ת])|([״\"])[״\"]+")  # typed as a letter, and again as an `am`
_FINALS, _NEVER_LAST = "ךםןףץ", "כמנפצ"
_PREFIXES = re.compile("ו[בדהכלמש]|ו?ש[בהכמ]|ו?כש")


def between_tags(parent: Element, before: Element | None, after: Element | None, in_word: bool) -> str:
    """What a line break with nothing but tags on both sides stands for."""
    if in_word:
        return ""
    kinds = {name(each) for each in (before, after) if each is not None}
    if before is None or after is None:
        is_inline = name(parent) in _LETTERS | _CHANGES | {"seg", "hi"}
        return LIKELY_JOIN if is_inline else " "
    if kinds <= _LETTERS and kinds & {"c", "g"}:
        return LIKELY_JOIN
    if kinds <= _LETTERS | _CHANGES | {"metamark"}:
        return LIKELY_JOIN if name(parent) == "seg" else LIKELY_SPACE
    return " "


def beside_text(space: str, parent: Element, neighbour: Element | None) -> str:
    """What the white space between letters and a tag stands for. A `seg` holds a corrected word."""
    if not space or name(parent) == "w":
        return ""
    if "\n" not in space or neighbour is None or name(neighbour) not in _LETTERS | _CHANGES:
        return " "
    if name(parent) == "abbr":
        return ""
    if name(parent) == "seg":
        own = [parent.text or "", *(child.tail or "" for child in parent)]
        if all(len(text.split()) < 2 for text in own):
            return LIKELY_JOIN
    return LIKELY_SPACE if name(neighbour) in ("add", "unclear") else " "


def edges(element: Element) -> tuple[str, str]:
    """What an element's start and end stand for where the file has no white space."""
    kind = name(element)
    if kind in _LINES:
        return "\n", "\n"
    if kind in _PHRASES:
        return " ", " "
    if kind == "w":
        pairs = ((element.getprevious(), element), (element, element.getnext()))
        apart = " " if any(_are_adjacent_words(*pair) for pair in pairs) else LIKELY_SPACE
        part, join = element.get("part"), element.get("join")
        start = _PART if part in ("M", "F") or element.get("prev") else apart
        end = _PART_TO_COME if part in ("I", "M") or element.get("next") else apart
        return JOIN if join in ("left", "both") else start, JOIN if join in ("right", "both") else end
    if kind == "am":
        return JOIN, ""
    if kind not in ("add", "del", "seg") or not may_be_a_word(element):
        return "", ""
    doubt = LIKELY_SPACE if kind == "seg" and is_indented(element) else LIKELY_JOIN
    return doubt, doubt


def is_indented(element: Element) -> bool:
    """An editor that indents the inside of an element may swallow the spaces around it."""
    return any("\n" in text for text in element.itertext())


def _are_adjacent_words(left: Element | None, right: Element | None) -> bool:
    return left is not None and right is not None and name(left) == name(right) == "w" and not left.tail


def may_be_a_word(element: Element) -> bool:
    return len(re.findall("[א-ת]", "".join(element.itertext()))) > 2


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
    text = re.sub(f"{_PART_TO_COME}[{around}{JOIN}{_HYPHENS}]*{_PART}", JOIN, text)
    *broken, last = re.sub(f"[{_PART_TO_COME}{_PART}]", " ", text).split(JOIN)
    text = "".join([*(part.strip(around).rstrip(_HYPHENS) for part in broken), last.strip(around)])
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
