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
    code = Markup("<code>{}</code>")
    return Markup("").join(
        (reword and reword(part)) or code.format(sentence(part, names))
        if place % 2
        else sentence(part, names)
        for place, part in enumerate(re.split("`([^`]+)`", text))
    )


def command(words: Iterable[str]) -> Markup:
    """Each word keeps its place, and no mark is added that would be copied with it."""
    word = Markup('<bdi dir="{}">{}</bdi>')
    return Markup(" ").join(
        word.format("rtl" if is_hebrew(each) else "ltr", sentence(each) if not is_hebrew(each) else each)
        for each in words
    )


def _reads_as_one(name: str) -> bool:
    return is_hebrew(name) and not re.fullmatch(_RUNS, name)


def phrase(value: object, names: Iterable[str] = ()) -> Markup:
    """A name, a feature or a piece of text, in whichever language."""
    text = "" if value is None else str(value)
    if is_hebrew(text):
        return _isolated(text)
    return Markup('<bdi dir="ltr">{}</bdi>').format(sentence(text, names))
