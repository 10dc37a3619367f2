"""What brackets mean: letters restored inside a word, a scribe's deletion, a verse's read form, or an aside."""

import re

from chat_db.readers.names import GOES_ON, POINTS

_BEFORE = f'{GOES_ON}{POINTS}*["״]?'
_AFTER = f"""{POINTS}*["״]?[א-ת]|['׳](?:$|[^א-ת])"""
_OPENER, _CLOSER = r"[\[<⟨‹]", r"[\]>⟩›]"
_INSIDE = r"[^()\[\]{}⟨⟩<>‹›]*"
_ONE_WORD = r"[^()\[\]{}⟨⟩<>‹›\s,.:]*"
_ABOVE = r"[^/\\\n]*"
MAY_PART_A_WORD = r"""[א-ת]"?[()\[\]{}<>⟨⟩‹›/\\]+"?[א-ת']"""
# A bracket that opens or closes inside a word goes, with its partner. In print, round ones around several words or
# at the start of a sentence are an aside or a number, with a space forgotten.
MENDING = [
    (rf"({_BEFORE}){_OPENER}((?:{_AFTER}|['׳]){_INSIDE}){_CLOSER}", r"\1\2"),
    (rf"{_OPENER}({_INSIDE}{_BEFORE}){_CLOSER}({_AFTER})", r" \1\2"),
    (rf"({_BEFORE})[({{]([א-ת]{_INSIDE}{_BEFORE})[)}}]({_AFTER})", r"\1\2\3"),
    (rf"({_BEFORE})[({{]([\"'״׳א-ת]{_ONE_WORD})[)}}]", r"\1\2"),
    (rf"([^\n.:׃ ] *)[({{]({_ONE_WORD}{_BEFORE})[)}}]({_AFTER})", r"\1 \2\3"),
    (
        rf"({_BEFORE})(?://([א-ת]{_ABOVE})//|\\\\([א-ת]{_ABOVE})\\\\|\\([א-ת]+)/)",
        r"\1\2\3\4",
    ),  # above the line
    (rf"(^|\s)(?://|\\\\?)({_ABOVE}{_BEFORE})(?://?|\\\\)({_AFTER})", r"\1\2\3"),
    (rf"({_BEFORE})[\[\]]([א-ת])", r"\1\2"),  # whose partner is far away, or lost
]
_PAIR = re.compile(r"\(X\)|\[X\]|\{X\}|<X>|⟨X⟩".replace("X", _INSIDE.replace("]*", r"\n]*")))
_DELETED = re.compile(r"\[\[(?:[^\[\]]|\[[^\[\]]*\]){1,1000}+\]\]|⟦[^⟦⟧]{1,1000}⟧")
_QERE = re.compile(r"\[[^\[\]\n]*\]|[({][פס][)}]")
_DEEPEST = 10


def drop_brackets(text: str) -> str:
    """The text without what stands in brackets that close on the same line, unless they are inside a word."""
    for pattern, replacement in MENDING:
        text = re.sub(pattern, replacement, text)
    for _ in range(_DEEPEST):
        text, dropped = _PAIR.subn(" ", text)
        if not dropped:
            break
    return text


def without_deletions(text: str) -> str:
    """The text without what the scribe struck out."""
    return _DELETED.sub("", text) if "⟦" in text or ("[" in text and "[[" in text) else text


def as_written(verses: str) -> str:
    """The Bible's text without the read forms, which stand in square brackets, and the marks of paragraphs."""
    return _QERE.sub("", verses)
