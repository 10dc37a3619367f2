"""Puts seams into words."""

import polars as pl

from chat_db.learners.seams.contrast import SHORTEST
from chat_db.learners.seams.placing import PIECES
from chat_db.studies.authorship.scans import FORMS, Scan
from chat_db.studies.authorship.stretches import Stretch, changes, where
from chat_db.studies.core.findings import NAMED, Findings
from chat_db.wording import counted, listing

WORTH_NAMING = 0.1


def _chance(probability: float) -> str:
    return "over 0.99" if probability > 0.99 else f"{int(probability * 100) / 100:.2f}"


def say(findings: Findings, found: Scan, stretches: list[Stretch]) -> None:
    seams = findings.tables.get("seams", pl.DataFrame()).to_dicts()
    if not seams:
        findings.say(f"No change of hand was found in {found.work}.")
        findings.note("That does not show one author: a close pupil or a short insertion is often missed.")
    else:
        _say_seams(findings, found, seams, stretches)
    _say_printing(findings, found)
    for each in found.quotations:
        findings.say(
            f"From {where(found.at(each.first))} to {where(found.at(each.last))} it has the words of {each.source}, "
            "which is taken for a quotation and no seam."
        )
    weak = max(found.search.rejected, key=lambda each: each.probability, default=None)
    if weak and weak.probability >= WORTH_NAMING:
        place = where(found.at(found.numbers[weak.place.piece]))
        findings.say(
            f"The likeliest {'other ' * bool(seams)}place for a seam is {place}, with a probability of only "
            f"{_chance(weak.probability)}."
        )
    for (author,), own in findings.tables.get("verdicts", pl.DataFrame({"candidate": []})).group_by(
        "candidate", maintain_order=True
    ):
        outcomes = {"same": f"Probably by {author}", "different": f"Probably not by {author}"}
        for verdict in ("same", "different", "undecided"):
            if names := own.filter(verdict=verdict)["questioned"].to_list():
                findings.say(f"{outcomes.get(verdict, f'Undecided whether by {author}')}: {listing(names)}.")


def _say_seams(findings: Findings, found: Scan, seams: list[dict], stretches: list[Stretch]) -> None:
    places = [f"at {where(each)} (with a probability of {_chance(each['probability'])})" for each in seams]
    said = listing(places) if len(seams) <= NAMED else f"{len(seams)} times"
    findings.say(f"The hand of {found.work} {changes(found)} {said}.")
    hands = counted(len({each.hand for each in stretches}), "hand")
    named = listing([f"{each.name} ({each.hand})" for each in stretches])
    findings.say(f"That gives {hands}: {named}.")
    findings.note(
        "A probability starts from even odds that the work has a seam at all. A seam is a change of style: read the "
        "text there, for a preface or a copied source can be one too."
    )
    if not all(each.is_part for each in stretches):
        findings.note(
            "A stretch that is not made of whole passages is named by its words. `verify` and `classify` find it "
            "by themselves. To name it in other studies, divide the file with headings, or split it there."
        )


def _say_printing(findings: Findings, found: Scan) -> None:
    seams = [each.place.piece for each in found.search.seams]
    places: dict[bool, list[str]] = {False: [], True: []}
    for piece, turns in found.printing.items():
        forms = ", ".join(found.features[FORMS][each.form] for each in turns[:3])
        is_at_seam = any(abs(piece - each) < SHORTEST * PIECES for each in seams)
        places[is_at_seam].append(f"{where(found.at(found.numbers[piece]))} (as in {forms})")
    if places[False]:
        findings.say(
            f"Only the printer's habits, of abbreviation and spelling, change near {listing(places[False])}."
        )
    if places[True]:
        findings.say(f"The printer's habits change too, near {listing(places[True])}.")
