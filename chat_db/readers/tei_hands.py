"""Which of the hands that a TEI file names is the first scribe's."""

import re

from chat_db.readers.xmltree import XML, Element, name

_FIRST = re.compile(r"(?:.*\.)?(?:h?1|1h|m1|hand_?1|first|main)|", re.IGNORECASE)
_LATER = re.compile("corr|later|second|third|gloss|annotat|owner|reader|censor", re.IGNORECASE)
CHANGES = {"add", "del", "addSpan", "delSpan", "subst", "mod", "restore", "retrace", "note", "metamark"}


class Hands:
    def __init__(self, root: Element, bodies: list[Element]) -> None:
        notes = list(root.iter("{*}handNote"))
        stated = [
            note
            for note in notes
            if note.get("scribe", "").lower() in ("first", "main") or note.get("scope") in ("sole", "major")
        ]
        self._first = {note.get(f"{XML}id") for note in stated}
        if not stated:  # then the hand that the text opens in, or the only one that the header knows
            shifts = {_name(shift(each) or "") for each in root.iter("{*}handShift")}
            later = {note.get(f"{XML}id") for note in notes if note.get("scope") == "minor"}
            only = notes[0].get(f"{XML}id", "") if len(notes) == 1 else ""
            if only and (
                only in shifts
                or re.search("[2-9]", only)
                or _LATER.search(only + "".join(notes[0].itertext()))
            ):
                only = ""
            self._first = {_opening_hand(bodies[0]) or only} - later
        elif opening := _opening_hand(bodies[0]):
            self._first |= {opening} - {note.get(f"{XML}id") for note in notes}

    def is_first(self, hand: str) -> bool:
        hand = _name(hand)
        return bool(_FIRST.fullmatch(hand)) or hand in self._first


def shift(element: Element) -> str | None:
    """The hand that a `handShift` brings. One that only changes the ink brings none."""
    return element.get("new") or element.get("scribeRef") or element.get("scribe")


def _name(hand: str) -> str:
    return hand.strip().rpartition("#")[2]


def _opening_hand(body: Element) -> str:
    hand = ""
    for element in body.iter():
        if name(element) == "handShift":
            hand = shift(element) or hand
        elif name(element) not in CHANGES:
            hand = element.get("hand", hand)
        text = "" if name(element) in ("head", "label", "fw") else element.text or ""
        if re.search("[א-ת]", text + ("" if len(element) else element.tail or "")):
            break
    return _name(hand)
