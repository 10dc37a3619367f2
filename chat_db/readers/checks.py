"""Refusals of text that was read without fault and still cannot be studied."""

import re

from chat_db.errors import ChatDbError
from chat_db.readers.model import Document
from chat_db.readers.names import POINTS, some

_WINDOWS, _WIDTH = 12, 250
_POINTS = re.compile(f"{POINTS}+")
_QUOTES = re.compile("[\"'״׳”’]+")
_WORD = re.compile("[א-ת\ufb1d-\ufb4f]+")
_OTHER_WORD = re.compile("[A-Za-z\u00c0-\u024f\u0370-\u052f\u0620-\u064a]+")
# UTF-8 read as windows-1252 or -1255, windows-1255 read as windows-1252, and letters that were lost
GARBLED = re.compile(
    "(?:[×׳Ö][^ \nא-ת0-9A-Za-z×׳.,:;)\\]]|[×׳](?=[×׳])){3,}|(?:[à-ú]{2,} ){2,}[à-ú]*|[à-ú]{4,}"
    "|\ufffd{2,}|(?:\\?{2,}[ ,.\n]+){3,}\\?*"
)
_CUES = ("×", "™", "•", "å", "é", "ä", "\ufffd", "?? ")  # searched for first, which is quick
_MOST_GARBLED = 0.02  # of the characters
_YIDDISH = re.compile("(?<= )(?:איז|דער|דאס|האט|ניט|נישט|אויף|פון|וואס|זיינען|זענען)(?= )")
_LEAST_YIDDISH = 0.02  # of the words
WIKITEXT = (
    "It is a wiki's source, in which templates hide what the text is. Open the page on Wikisource, and save it "
    "from the browser as a web page (.html)."
)
_CONTROL = re.compile("[\x00-\x08]")
_FINALS = "ךםןףץ"
_LEAST_HEBREW = 0.05  # of the words; an English page that quotes a Hebrew title is no Hebrew text


def check_hebrew(texts: list[str]) -> list[str]:
    """Refuse a book that is not Hebrew in the order of reading. Judged on a sample, when that passes."""
    if not texts:
        raise ChatDbError("It holds no text. Check that it was saved or downloaded whole.")
    sample = _POINTS.sub("", _sample(texts))
    if _fault(sample) and (fault := _fault("\n".join(texts))):
        raise ChatDbError(fault)
    yiddish = _YIDDISH.findall(sample)
    if len(set(yiddish)) > 1 and len(yiddish) > _LEAST_YIDDISH * sample.count(" "):
        return ["Some or all of it seems to be Yiddish, which is counted as if it were Hebrew."]
    return []


def check_garbling(documents: list[Document]) -> list[str]:
    """Refuse a book of which more than a little is garbled. Of a little, say where it is."""
    places, garbled = [], 0
    for document in documents:
        text = document.text
        if any(cue in text for cue in _CUES) and (found := list(GARBLED.finditer(text))):
            garbled += sum(len(each[0]) for each in found)
            first, last = (text.count("\n", 0, at) + 1 for at in (found[0].start(), found[-1].end() - 1))
            lines = f"line {first:,}" if first == last else f"lines {first:,} to {last:,}"
            places.append(
                (f"{lines} of {document.passage}" if document.passage else lines, text[: found[0].start()])
            )
    if not places:
        return []
    before = " ".join(places[0][1][-100:].split()[-4:])
    where = some([place for place, _ in places], 3) + (f", from after '{before}'" if before else "")
    share = garbled / sum(len(document.text) for document in documents)
    if share > _MOST_GARBLED:
        raise ChatDbError(
            f"Part of its Hebrew is garbled, as by a wrong encoding: {where}. Put that part in again from the "
            "original, or delete it."
        )
    return [f"A few words are garbled, and not counted: {where}."]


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
        if "???" in text:
            return (
                "It has no Hebrew, only question marks: it was saved in an encoding without Hebrew. "
                "Save the original again as UTF-8."
            )
        if GARBLED.search(text):
            return (
                "Its Hebrew is garbled: it was once opened in the wrong encoding and saved so. "
                "Go back to the original file."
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
