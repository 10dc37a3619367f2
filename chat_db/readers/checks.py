"""Refusals of text that was read without fault and still cannot be studied."""

import re

from chat_db.errors import ChatDbError

_WINDOWS, _WIDTH = 12, 250
_POINTS = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]+")
_QUOTES = re.compile("[\"'״׳”’]+")
_WORD = re.compile("[א-ת\ufb1d-\ufb4f]+")
_OTHER_WORD = re.compile("[A-Za-z\u00c0-\u024f\u0370-\u052f\u0620-\u064a]+")
_GARBLED = re.compile("(?:[×׳][^\\sא-ת]){3}|[à-ú]{4}")
_CONTROL = re.compile("[\x00-\x08]")
_FINALS = "ךםןףץ"
_LEAST_HEBREW = 0.05  # of the words; an English page that quotes a Hebrew title is no Hebrew text


def check_hebrew(texts: list[str]) -> None:
    """Refuse a book that is not Hebrew in the order of reading. Judged on a sample, when that passes."""
    if not texts:
        raise ChatDbError("It holds no text. Check that it was saved or downloaded whole.")
    if _fault(_sample(texts)) and (fault := _fault("\n".join(texts))):
        raise ChatDbError(fault)


def _sample(texts: list[str]) -> str:
    chosen = texts[:: -(-len(texts) // _WINDOWS)]
    windows = []
    for text in chosen:
        step = max(_WIDTH, len(text) * len(chosen) // _WINDOWS)
        windows += [text[at : at + _WIDTH] for at in range(0, len(text), step)]
    return " ".join(windows)


def _fault(text: str) -> str | None:
    text = _POINTS.sub("", text[:5_000_000])
    if len(_CONTROL.findall(text)) > max(2, len(text) / 10):
        return (
            "It is not text, or in an encoding that is not read. Open it in an editor and save it as UTF-8."
        )
    words = _WORD.findall(_QUOTES.sub("", text))  # רמב"ם is one word, and its ם starts none
    if len(words) <= _LEAST_HEBREW * (len(words) + len(_OTHER_WORD.findall(text))):
        if _GARBLED.search(text):
            return (
                "Its Hebrew is garbled: it was once opened in the wrong encoding and saved so. "
                "Go back to the original file."
            )
        if "???" in text:
            return (
                "It has no Hebrew, only question marks: it was saved in an encoding without Hebrew. "
                "Save the original again as UTF-8."
            )
        return (
            f"It has {'hardly any' if words else 'no'} Hebrew. If it should, save it again as UTF-8; "
            "if it is a translation or a note, move it out of the folder."
        )
    spaced = f" {' '.join(words)} "
    alone = sum(spaced.count(f" {letter} ") for letter in _FINALS)
    first = sum(spaced.count(f" {letter}") for letter in _FINALS) - alone
    last = sum(spaced.count(f"{letter} ") for letter in _FINALS) - alone
    if first >= 2 and first > last / 4:
        return (
            "Its words start with final letters, so it is stored backwards (visual order), as old programs "
            "and copies from a PDF do, or is in another alphabet. Get a copy in logical order, as UTF-8."
        )
    return None
