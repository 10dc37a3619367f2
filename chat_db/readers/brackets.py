"""What brackets mean: letters restored inside a word, a scribe's deletion, a verse's read form, or an aside."""

import re

from chat_db.readers.names import GOES_ON, POINTS

_ENDS_OPEN = re.compile(f'{GOES_ON}{POINTS}*["״]?\\Z')
_CONTINUES = re.compile(f"""{POINTS}*(?:["״]?[א-ת]|['׳](?![א-ת]))""")
_INSIDE = r"[^()\[\]{}⟨⟩<>‹›]*"
_PAIR = re.compile(
    rf"\({_INSIDE}\)|\[{_INSIDE}\]|\{{{_INSIDE}\}}|<{_INSIDE}>|⟨{_INSIDE}⟩|‹{_INSIDE}›"
    r"|//[^/\n]*//|\\\\[^\\\n]*\\\\|\\[^\\/\s]+/"  # written above the line
)
_UNPAIRED = re.compile(rf"(?<={GOES_ON})[\[\]]+(?=[א-ת])")
MAY_PART_A_WORD = r"""[א-ת]"?[(\[{<⟨‹/\\]+"?[א-ת']|[א-ת]"?[)\]}>⟩›/\\]+"?[א-ת']"""
_DELETED = re.compile(r"\[\[(?:[^\[\]]|\[[^\[\]]*\]){1,1000}+\]\]|⟦[^⟦⟧]{1,1000}⟧")
_QERE = re.compile(r"\[[^\[\]\n]*\]|[({][פס][)}]")
_DEEPEST = 10


def mend_words(text: str) -> str:
    """The text without the brackets that open or close inside a word, and without their partners."""
    for _ in range(_DEEPEST):
        text, before = _PAIR.sub(_mended, text), text
        if text == before:
            break
    return _UNPAIRED.sub("", text)


def _mended(pair: re.Match[str]) -> str:
    width = 2 if pair[0][:2] in ("//", "\\\\") else 1
    inside, start = pair[0][width:-width], pair.start()
    opens = _ENDS_OPEN.search(pair.string[max(start - 6, 0) : start]) and _CONTINUES.match(inside)
    closes = _ENDS_OPEN.search(inside[-6:]) and _CONTINUES.match(pair.string, pair.end())
    if pair[0][0] in "({" and not (opens and closes):
        # In print, this is an aside or a paragraph's number with a space forgotten.
        is_number = not start or pair.string[start - 1] == "\n"
        opens, closes = (None, None) if is_number or re.search(r"\s", inside) else (opens, closes)
    return f"{'' if opens else ' '}{inside}{'' if closes else ' '}" if opens or closes else pair[0]


def drop_brackets(text: str) -> str:
    """The text without what stands in brackets that close on the same line, unless they are inside a word."""
    text = mend_words(text)
    for _ in range(_DEEPEST):
        text, before = (
            _PAIR.sub(lambda pair: pair[0] if re.match(r"[/\\]|.*\n", pair[0]) else " ", text),
            text,
        )
        if text == before:
            break
    return text


def without_deletions(text: str) -> str:
    """The text without what the scribe struck out."""
    return _DELETED.sub("", text) if "⟦" in text or ("[" in text and "[[" in text) else text


def as_written(verses: str) -> str:
    """The Bible's text without the read forms, which stand in square brackets, and the marks of paragraphs."""
    return _QERE.sub("", verses)
