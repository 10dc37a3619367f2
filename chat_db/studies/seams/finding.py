"""Puts seams into words."""

import polars as pl

from chat_db.studies.authorship.scans import Scan
from chat_db.studies.authorship.stretches import Stretch, changes, where
from chat_db.studies.core.findings import NAMED, Findings
from chat_db.wording import counted, listing

WORTH_NAMING = 0.1
NEAR = 1500  # words, within which a seam and a change of printing are one place


def _chance(probability: float) -> str:
    return "over 0.99" if probability > 0.99 else f"{int(probability * 100) / 100:.2f}"


def say(
    findings: Findings, found: Scan, stretches: list[Stretch], reprinted: dict[int, pl.DataFrame]
) -> None:
    seams = findings.tables.get("seams", pl.DataFrame()).to_dicts()
    if not seams:
        findings.say(f"No change of hand was found in {found.work}.")
        findings.note("That does not show one author: a close pupil or a short insertion is often missed.")
    else:
        _say_seams(findings, found, seams, stretches)
    _say_printing(findings, found, reprinted)
    for each in found.quotations:
        findings.say(
            f"From {where(found.at(each.first))} to {where(found.at(each.last))} it has the words of {each.source}, "
            "which is taken for a quotation and no seam."
        )
    weak = max(found.search.rejected, key=lambda each: each.probability, default=None)
    if weak and weak.probability >= WORTH_NAMING:
        place = where(found.at(found.numbers[weak.place.piece]))
        findings.say(
            f"The likeliest {'other place' if seams else 'place'} for a seam is {place}, with a probability of only "
            f"{_chance(weak.probability)}."
        )
    if "verdicts" in findings.tables:
        _say_verdicts(findings, findings.tables["verdicts"])


def _say_verdicts(findings: Findings, verdicts: pl.DataFrame) -> None:
    outcomes = {"same": "Probably by", "different": "Probably not by", "undecided": "Undecided whether by"}
    for (author,), own in verdicts.group_by("candidate", maintain_order=True):
        for verdict, outcome in outcomes.items():
            if names := own.filter(verdict=verdict)["questioned"].to_list():
                findings.say(f"{outcome} {author}: {listing(names)}.")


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


def _say_printing(findings: Findings, found: Scan, reprinted: dict[int, pl.DataFrame]) -> None:
    places: dict[bool, list[str]] = {False: [], True: []}
    for number, forms in reprinted.items():
        is_at_seam = any(abs(number - each) < NEAR for each in found.bounds[1:-1])
        places[is_at_seam].append(f"{where(found.at(number))} (as in {', '.join(forms['form'].head(3))})")
    if places[False]:
        findings.say(
            f"Only the printer's habits, of abbreviation and spelling, change near {listing(places[False])}."
        )
    if places[True]:
        findings.say(f"The printer's habits change too, near {listing(places[True])}.")
