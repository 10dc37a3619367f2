"""Puts verdicts into words."""

import polars as pl

from chat_db.learners.verifier.calibration import DIFFERENT, SAME, verdict
from chat_db.learners.verifier.comparison import SPREADS
from chat_db.studies.authorship.judge import NOT_JUDGED
from chat_db.studies.core.findings import Tables
from chat_db.studies.verify import Verify
from chat_db.wording import listing

MANY = 10
OUTSIDE = 4  # standard deviations of an author's own works, which few of them pass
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


def outside(tables: Tables) -> pl.DataFrame:
    """How far each questioned work lies outside an author's spread, by each measure of it, and by the larger."""
    spreads = tables.get("evidence", pl.DataFrame(schema=["questioned", "candidate", "evidence", "value"]))
    each = {name: -pl.col("value").filter(evidence=name).first() for name in SPREADS}
    measured = spreads.filter(pl.col("evidence").cast(pl.String).is_in(SPREADS))
    return (
        measured.group_by("questioned", "candidate")
        .agg(**each)
        .with_columns(deviations=pl.max_horizontal(SPREADS))
    )


def finding(study: Verify, tables: Tables) -> str:
    verdicts, spreads = tables["verdicts"], outside(tables).sort("deviations", descending=True)
    far = spreads.filter(pl.col("deviations") >= OUTSIDE)
    stretches = tables["stretches"]["stretch"].to_list() if "stretches" in tables else []
    if study.work is None and study.author:
        return " ".join(
            _of_author(name, own, far.filter(candidate=name)["questioned"].to_list(), stretches)
            for (name,), own in verdicts.group_by("candidate", maintain_order=True)
        )
    if study.work is None:
        return _of_candidates(verdicts, None)
    unsettled = far.join(
        verdicts.filter(pl.col("verdict") != "different"), ["questioned", "candidate"], "semi"
    )
    said = []
    for text in stretches[:MANY] or [study.work]:
        said.append(_of_candidates(verdicts.filter(questioned=text), text))
        for name, deviations in (
            unsettled.filter(questioned=text).select("candidate", "deviations").iter_rows()
        ):
            said.append(
                f"It lies {deviations:.0f} standard deviations outside the spread of {name}'s own works."
            )
    return " ".join(
        said + [f"The table has its other {len(stretches) - MANY} stretches."] * (len(stretches) > MANY)
    )


def _of_author(name: str, verdicts: pl.DataFrame, far: list[str], stretches: list[str]) -> str:
    verdicts, is_stretch = verdicts.sort("probability"), pl.col("questioned").is_in(stretches)
    works = verdicts.filter(~is_stretch)
    his = len(works.filter(verdict="same"))
    said = f"Of {len(works):,} works under the name of {name}, {his:,} probably share their author with the rest."
    outcomes = {
        "Stretches that probably do": verdicts.filter(is_stretch, verdict="same")["questioned"].to_list(),
        "Probably by another author": verdicts.filter(verdict="different")["questioned"].to_list(),
        "Undecided": verdicts.filter(~UNJUDGED, verdict="undecided")["questioned"].to_list(),
        "Not judged": verdicts.filter(UNJUDGED)["questioned"].to_list(),
        "Far outside the spread of the rest": far,
    }
    return " ".join(
        [said, *(f"{outcome}: {listing(works)}." for outcome, works in outcomes.items() if works)]
    )


def _of_candidates(verdicts: pl.DataFrame, work: str | None) -> str:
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


def notes(study: Verify, verdicts: pl.DataFrame) -> list[str]:
    found = [
        f"A probability is at even prior odds: same from {SAME}, different up to {DIFFERENT}. Undecided is no "
        "evidence against one author."
    ]
    if len(verdicts) >= MANY and "same" in verdicts["verdict"] and (study.work or study.all_pairs):
        found.append(
            f"These are {len(verdicts):,} comparisons, and about one in two hundred pairs of different authors comes "
            "out the same, more within one school. A candidate whom nothing else suggests starts from far less "
            "than even odds."
        )
    if verdicts.filter(pl.col("impostors") < 1, verdict="same").height:
        found.append(
            "A school can pass for an author. Works by the candidate's teachers, pupils and rivals, in the same "
            "genre, put that to the test: ingest some, and ask again."
        )
    if study.work:
        for name, works in (
            verdicts.filter(questioned=study.work)
            .drop_nulls("pooled_works")
            .select("candidate", "pooled_works")
            .iter_rows()
        ):
            found.append(f"{name} stands for {listing(works)}.")
    return found
