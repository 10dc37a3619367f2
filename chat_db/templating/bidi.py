"""Escapes text for HTML, and keeps its Hebrew in order beside numbers, punctuation and Latin text."""

import re
from collections.abc import Callable, Iterable

from markupsafe import Markup, escape

_HEBREW = "\u0591-\u05f4\ufb1d-\ufb4f"
_LETTER = re.compile(f"[{_HEBREW}]")
_LATIN = re.compile("[A-Za-z]")
# Hebrew words in a row, with an affix's hyphen and an n-gram's underscore. A comma ends the run, so that
# the items of an English list stay in English order.
_WORDS = f"[{_HEBREW}]+(?:(?:'? |[\"'-])[{_HEBREW}]+)*"
_RUN = rf"(?:(?<!\w)[-_])?{_WORDS}"
_END = r"(?:[-_](?!\w))?"
_RUNS = rf"(?<=(?<![{_HEBREW}])'){_RUN}'?{_END}(?=')|{_RUN}'?{_END}"  # a closing quote is no geresh
_QUOTED = re.compile(rf"""([{_HEBREW}](?:(?:[ ,.@0-9-]*|\\?"|""|''? ?)[{_HEBREW}])*(?:'')?)""")


def has_hebrew(text: str) -> bool:
    return bool(_LETTER.search(text))


def is_hebrew(text: str) -> bool:
    """Whether the text reads from right to left as a whole."""
    return len(_LETTER.findall(text)) > 9 * len(_LATIN.findall(text))


def _isolated(text: str) -> Markup:
    return Markup('<bdi dir="rtl" lang="he">{}</bdi>').format(text)


def sentence(text: str, names: Iterable[str] = ()) -> Markup:
    """An English sentence. Each of the names stays one piece, even if it holds a number or a comma."""
    if not has_hebrew(text):
        return escape(text)
    whole = sorted({name for name in names if name in text and _reads_as_one(name)}, key=len, reverse=True)
    named = [rf"(?<![\w\"]){re.escape(name)}(?![\w\"])" for name in whole]
    parts = re.split(f"({'|'.join([*named, _RUNS])})", text)
    return Markup("").join(_isolated(part) if place % 2 else escape(part) for place, part in enumerate(parts))


def prose(
    text: str, names: Iterable[str] = (), reword: Callable[[str], Markup | None] | None = None
) -> Markup:
    """A message of chat-db's own. What it puts in `backticks` is set as code, unless it can be reworded."""
    as_code = Markup("<code>{}</code>")
    return Markup("").join(
        (reword and reword(part)) or as_code.format(code(part)) if place % 2 else sentence(part, names)
        for place, part in enumerate(re.split("`([^`]+)`", text))
    )


def code(text: str) -> Markup:
    """SQL or a command. Each Hebrew text stays between its own quotation marks, and no mark is added to be copied."""
    parts = _QUOTED.split(text)
    return Markup("").join(_isolated(part) if place % 2 else escape(part) for place, part in enumerate(parts))


def command(words: Iterable[str]) -> Markup:
    return Markup(" ").join(_isolated(each) if is_hebrew(each) else code(each) for each in words)


def _reads_as_one(name: str) -> bool:
    return is_hebrew(name) and not re.fullmatch(_RUNS, name)


def phrase(value: object, names: Iterable[str] = ()) -> Markup:
    """A name, a feature or a piece of text, in whichever language."""
    text = "" if value is None else str(value)
    if is_hebrew(text):
        return _isolated(text)
    return Markup('<bdi dir="ltr">{}</bdi>').format(sentence(text, names))
