"""Puts verdicts into words."""

from collections import Counter

import polars as pl

from chat_db.cards import Card
from chat_db.studies.authorship.judge import CAUSES, NOT_JUDGED
from chat_db.studies.authorship.style.calibration import DIFFERENT, SAME, verdict
from chat_db.studies.authorship.style.evidence import SPREAD
from chat_db.studies.authorship.style.verifier import OUTSIDE, Withheld
from chat_db.studies.core.findings import Tables
from chat_db.studies.verify import Verify
from chat_db.wording import counted, listing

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


def outside(tables: Tables) -> pl.DataFrame:
    """How far each questioned work lies outside an author's spread."""
    types = {"questioned": pl.String, "candidate": pl.String, "evidence": pl.String, "value": pl.Float64}
    spreads = tables.get("evidence", pl.DataFrame(schema=types)).filter(evidence=SPREAD)
    return spreads.select("questioned", "candidate", deviations=-pl.col("value"))


def finding(study: Verify, tables: Tables) -> str:
    verdicts, spreads = tables["verdicts"], outside(tables).sort("deviations", descending=True)
    far = spreads.filter(pl.col("deviations") >= OUTSIDE)
    stretches = tables["stretches"]["stretch"].to_list() if "stretches" in tables else []
    said = []
    if study.work is None and study.author:
        for (name,), own in verdicts.group_by("candidate", maintain_order=True):
            said.append(_of_author(name, own, far.filter(candidate=name)["questioned"].to_list(), stretches))
    elif study.work is None:
        said.append(_of_candidates(verdicts, None))
    else:
        unsettled = far.join(
            verdicts.filter(pl.col("verdict") != "different"), ["questioned", "candidate"], "semi"
        )
        for text in stretches[:MANY] or [study.work]:
            said.append(_of_candidates(verdicts.filter(questioned=text), text))
            for name, deviations in (
                unsettled.filter(questioned=text).select("candidate", "deviations").rows()
            ):
                said.append(
                    f"It lies {deviations:.0f} standard deviations outside the spread of {name}'s own works."
                )
        if len(stretches) > MANY:
            said.append(f"The table has its other {len(stretches) - MANY} stretches.")
    if "work_groups" in tables:
        said += map(_of_group, tables["work_groups"].to_dicts())
    return " ".join(said)


def _of_group(row: dict) -> str:
    whose = "are probably" if row["probability"] <= DIFFERENT else "may be"
    return (
        f"{listing(row['works'])} are more like each other than like the other works of {row['candidate']}, and "
        f"{whose} by another author."
    )


def _why_not_judged(verdicts: pl.DataFrame) -> list[str]:
    """Each cause once."""
    causes = verdicts.filter(UNJUDGED)["caution"].str.strip_prefix(NOT_JUDGED)
    return [
        f"In {counted(count, 'case')} there is no verdict, because {cause}."
        for cause, count in Counter(causes.to_list()).most_common()
    ]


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
    lists = [f"{outcome}: {listing(works)}." for outcome, works in outcomes.items() if works]
    return " ".join([said, *lists, *_why_not_judged(verdicts)])


def _tally(verdicts: pl.DataFrame, different: str) -> str:
    """Of the verdicts other than same."""
    counts = {
        different: len(verdicts.filter(verdict="different")),
        "undecided": len(verdicts.filter(~UNJUDGED, verdict="undecided")),
        "not judged": len(verdicts.filter(UNJUDGED)),
    }
    return listing(
        [f"{count:,} {'are' if count > 1 else 'is'} {each}" for each, count in counts.items() if count]
    )


def _cautioned(rows: list[dict]) -> list[str]:
    cautions = [
        row["caution"] for row in rows if row["caution"] and not row["caution"].startswith(NOT_JUDGED)
    ]
    return [f"Note that {each}." for each in cautions[:1]]


def _of_candidates(verdicts: pl.DataFrame, work: str | None) -> str:
    rows = ranked(verdicts).to_dicts()
    if len(rows) == 1:
        return " ".join([_of_pair(rows[0]), *_cautioned(rows)])
    same = [row for row in rows if row["verdict"] == "same"]
    rest = _tally(verdicts, "probably by another author" if work else "probably by two")
    if work is None:
        said = [f"By their style, {len(same):,} of {len(rows):,} pairs of works probably have one author."]
    elif same:
        names, times = [_candidate(row) for row in same], [_times(row["probability"]) for row in same]
        said = [
            f"{work} was probably written by the author of {listing(names)}: their style is {listing(times)} times "
            "likelier with one author than with two."
        ]
    else:
        said = [
            f"Style does not show that {work} shares its author with any of {len(rows):,} candidates: {rest}."
        ]
    if rest and (same or work is None):
        said.append(f"Of the other {'candidates' if work else 'pairs'}, {rest}.")
    if work:
        said += _cautioned(same)
    return " ".join(said + _why_not_judged(verdicts))


def notes(study: Verify, verdicts: pl.DataFrame, card: Card | None) -> list[str]:
    found = [
        f"A probability is at even prior odds: same from {SAME}, different up to {DIFFERENT}. Undecided is no "
        "evidence against one author."
    ]
    if "same" in verdicts["verdict"]:
        found.append(
            "A school can pass for an author. Ask about works of the same genre by the candidate's teachers, pupils "
            "and rivals too, and see whether they also come out the same."
        )
        if len(verdicts) >= MANY and (study.work or study.all_pairs):
            found.append(
                f"These are {len(verdicts):,} comparisons. A candidate whom nothing else suggests starts from far "
                "less than even odds."
            )
        if card and (trial := card.figures.get("pairs", {}).get("all")):
            false = trial["two authors"]
            found.append(
                f"In a trial on unseen authors, {false['same']:,} of {sum(false.values()):,} pairs by two authors "
                "came out the same. Within one school it happens more often."
            )
    if (verdicts["caution"] == NOT_JUDGED + CAUSES[Withheld.UNRIVALLED]).any():
        found.append(
            "For a verdict, ingest works of this kind by five or more other authors, and label their authors."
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
