"""Puts verdicts into words."""

import polars as pl

from chat_db.learners.verifier.calibration import DIFFERENT, SAME, verdict
from chat_db.studies.verify.verdicts import NOT_JUDGED
from chat_db.wording import listing

MANY = 10
UNJUDGED = pl.col("caution").str.starts_with(NOT_JUDGED).fill_null(False)


def _figure(probability: float) -> str:
    """With as many digits as it takes not to show certainty, or a threshold that it has not reached."""
    digits = 2
    while round(probability, digits) in (0, 1) or verdict(round(probability, digits)) != verdict(probability):
        digits += 1
    return f"{probability:.{digits}f}"


def ranked(verdicts: pl.DataFrame) -> pl.DataFrame:
    return verdicts.sort(UNJUDGED, -pl.col("probability"), "questioned", "candidate")


def _candidate(row: dict) -> str:
    return f"the works of {row['candidate']}" if row["pooled_works"] else row["candidate"]


def _times(probability: float) -> str:
    """The likelihood ratio, the larger way round, and never rounded up to that of a verdict."""
    ratio = max(probability, 1 - probability) / min(probability, 1 - probability)
    return f"{ratio:,.0f}" if ratio >= 10 else f"{int(ratio * 10 + 1e-6) / 10}"


def _of_pair(row: dict) -> str:
    pair, probability = f"{row['questioned']} and {_candidate(row)}", row["probability"]
    if (row["caution"] or "").startswith(NOT_JUDGED):
        return f"{pair} were {row['caution']}."
    likelier = "one author than with two" if probability > 0.5 else "two authors than with one"
    opening = {
        "same": f"{pair} were probably written by one author: their style is",
        "different": f"{pair} were probably written by different authors: their style is",
        "undecided": f"Style does not settle whether {pair} were written by one author: it is only",
    }[row["verdict"]]
    odds = f"a probability of {_figure(probability)} for one author, at even prior odds"
    return f"{opening} {_times(probability)} times likelier with {likelier} ({odds})."


def finding(verdicts: pl.DataFrame, work: str | None) -> str:
    rows = ranked(verdicts).to_dicts()
    same = [row for row in rows if row["verdict"] == "same"]
    counts = {
        "probably by another author" if work else "probably by two": verdicts.filter(verdict="different"),
        "undecided": verdicts.filter(~UNJUDGED, verdict="undecided"),
        "not judged": verdicts.filter(UNJUDGED),
    }
    rest = listing(
        [f"{len(own):,} {'are' if len(own) > 1 else 'is'} {each}" for each, own in counts.items() if len(own)]
    )
    others = f" Of the other {'candidates' if work else 'pairs'}, {rest}." * bool(rest)
    if len(rows) == 1:
        said = _of_pair(rows[0])
    elif work is None:
        return (
            f"By their style, {len(same):,} of {len(rows):,} pairs of works probably have one author.{others}"
        )
    elif same:
        names, times = [_candidate(row) for row in same], [_times(row["probability"]) for row in same]
        said = (
            f"{work} was probably written by the author of {listing(names)}: their style is {listing(times)} times "
            f"likelier with one author than with two.{others}"
        )
    else:
        said = (
            f"Style does not show that {work} shares its author with any of {len(rows):,} candidates: {rest}."
        )
    cautions = [row["caution"] for row in (same if len(rows) > 1 else rows) if row["caution"]]
    return f"{said} Note that {cautions[0]}." if cautions and not cautions[0].startswith(NOT_JUDGED) else said


def notes(verdicts: pl.DataFrame) -> list[str]:
    found = [
        f"A probability is at even prior odds: same from {SAME}, different up to {DIFFERENT}. Undecided is no "
        "evidence against one author."
    ]
    if len(verdicts) >= MANY and "same" in verdicts["verdict"]:
        found.append(
            f"These are {len(verdicts):,} comparisons, and about one in a hundred pairs of different authors comes "
            "out the same, more within one school. A candidate whom nothing else suggests starts from far less "
            "than even odds."
        )
    if verdicts["caution"].str.contains("other works to measure").any():
        found.append("More works by other authors, best of the same genre and period, make the answer surer.")
    for name, works in verdicts.drop_nulls("pooled_works").select("candidate", "pooled_works").iter_rows():
        found.append(f"{name} stands for {listing(works)}.")
    return found
