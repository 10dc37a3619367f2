"""Puts verdicts into words, tables and charts."""

import polars as pl
from scipy.cluster.hierarchy import leaves_list, linkage

from chat_db.learners.verifier.calibration import DIFFERENT, SAME, verdict
from chat_db.studies.base import Tables, listing
from chat_db.studies.exhibits import Bars, Curves, Exhibit, Grid, Table

NAMES = {
    "unmasking_level": "Unmasking: errors late in the curve",
    "unmasking_fall": "Unmasking: fall of the curve",
    "word_gap": "Gap in their commonest words",
    "phrase_gap": "Gap in their commonest phrases",
    "burrows_delta": "Burrows' Delta, against other works",
    "cosine_delta": "Cosine Delta, against other works",
    "word_pairs": "Pairs of words, against other works",
    "word_triples": "Triples of words, against other works",
    "grammar": "Grammar, against other works",
    "subject_apart": "Allowance for a shared subject",
    "impostors": "Rounds won against impostors",
}
EXPLAINED = 5  # pairs, the likeliest first
MANY = 10
_UNJUDGED = pl.col("caution").str.starts_with("not judged").fill_null(False)


def _figure(probability: float) -> str:
    """With as many digits as it takes not to show certainty, or a threshold that it has not reached."""
    digits = 2
    while round(probability, digits) in (0, 1) or verdict(round(probability, digits)) != verdict(probability):
        digits += 1
    return f"{probability:.{digits}f}"


def _ranked(verdicts: pl.DataFrame) -> pl.DataFrame:
    return verdicts.sort(_UNJUDGED, -pl.col("probability"), "questioned", "candidate")


def _candidate(row: dict) -> str:
    return f"the works of {row['candidate']}" if row["pooled_works"] else row["candidate"]


def finding(verdicts: pl.DataFrame, work: str | None) -> str:
    rows = _ranked(verdicts).to_dicts()
    same, undecided, different = (
        [row for row in rows if row["verdict"] == each] for each in ("same", "undecided", "different")
    )

    def named(chosen: list[dict]) -> str:
        return listing([f"{_candidate(row)} ({_figure(row['probability'])})" for row in chosen])

    if len(rows) == 1:
        (row,) = rows
        pair = f"{row['questioned']} and {_candidate(row)}"
        if (row["caution"] or "").startswith("not judged"):
            return f"{pair} were {row['caution']}."
        said = "same author" if same else "different authors" if different else "undecided"
        caution = f" Caution: {row['caution']}." if row["caution"] else ""
        return f"{pair}: {said}. The probability of one author is {_figure(row['probability'])} at even odds.{caution}"
    counts = f"{len(same):,} same, {len(undecided):,} undecided, {len(different):,} different"
    if unjudged := verdicts.filter(_UNJUDGED).height:
        counts += f" ({unjudged:,} of the undecided could not be judged)"
    if work is None:
        return f"Verdicts on {len(rows):,} pairs of works: {counts}."
    rest = f"Candidates: {counts}."
    if cautions := [row["caution"] for row in same if row["caution"]]:
        rest += f" Caution: {cautions[0]}."
    if same:
        return f"{work} has the verdict same with {named(same)}, as probabilities at even odds. {rest}"
    return f"{work} has the verdict same with no candidate. {rest}"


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


def exhibits(tables: Tables, work: str | None) -> list[Exhibit]:
    verdicts = _ranked(tables["verdicts"])
    columns = ["questioned"] * (work is None) + ["candidate", "probability", "verdict"]
    columns += ["caution"] * verdicts["caution"].is_not_null().any()
    shown: list[Exhibit] = [
        _bars(verdicts, work) if work else _grid(verdicts),
        Table("Verdicts, the likeliest first", verdicts.select(columns), rows_in_terminal=40),
    ]
    for place, row in enumerate(verdicts.head(EXPLAINED).to_dicts()):
        shown += _explanation(tables, row["questioned"], row["candidate"], in_terminal=place == 0)
    if work and len(tables["unmasking_curves"]):
        shown.append(_curves(verdicts, tables["unmasking_curves"], work))
    return shown


def _curves(verdicts: pl.DataFrame, curves: pl.DataFrame, work: str) -> Curves:
    ordered = verdicts.select("candidate", "verdict").join(
        curves, on="candidate", maintain_order="left_right"
    )
    return Curves(
        "curves",
        f"One piece of the evidence: unmasking {work}",
        ordered.select(panel=pl.lit("On held-out samples"), series="candidate", x="round", y="accuracy"),
        x_label="Round (5 words dropped in each)",
        y_label="Accuracy of telling the two apart",
        highlight=ordered.filter(verdict="same", round=0)["candidate"].head(6).to_list(),
        chance=0.5,
    )


def _bars(verdicts: pl.DataFrame, work: str) -> Bars:
    said = pl.when(_UNJUDGED).then(pl.lit("not judged")).otherwise("verdict")
    return Bars(
        "verdicts",
        f"Does {work} share its author with a candidate?",
        verdicts.select(label=pl.format("{}\u200e: {}", "candidate", said), value="probability"),
        x_label="Probability of one author, at even prior odds",
        marks={"different": DIFFERENT, "same": SAME},
    )


def _grid(verdicts: pl.DataFrame) -> Grid:
    """Works that are alike stand together."""
    works = sorted({*verdicts["questioned"], *verdicts["candidate"]})
    pairs = {
        frozenset(row[:2]): row[2:]
        for row in verdicts.select("questioned", "candidate", "probability", "verdict").iter_rows()
    }
    apart = [1 - pairs[frozenset((a, b))][0] for place, a in enumerate(works) for b in works[place + 1 :]]
    works = [works[place] for place in leaves_list(linkage(apart, "average", optimal_ordering=True))]
    cells = []
    for row in works:
        for column in works:
            probability, said = pairs.get(frozenset((row, column)), (float("nan"), ""))
            cells.append((row, column, probability, "=" if said == "same" else ""))
    frame = pl.DataFrame(cells, schema=["row", "column", "shade", "text"], orient="row")
    return Grid(
        "verdicts", "Probability of one author: darker is likelier, and = marks the verdict same", frame
    )


def _explanation(tables: Tables, questioned: str, candidate: str, in_terminal: bool) -> list[Table]:
    evidence, words = (
        tables[name].filter(questioned=questioned, candidate=candidate)
        for name in ("evidence", "evidence_words")
    )
    if evidence.is_empty():
        return []
    name = pl.col("evidence").replace(NAMES)
    behind = words.group_by("evidence").agg(pl.col("role").first(), features=pl.col("feature").head(5))
    summary = evidence.join(behind, on="evidence", how="left", maintain_order="left").select(
        name,
        "value",
        pl.col("log_odds").exp().alias("multiplies the odds by"),
        pl.col("role").replace({"unites": "both favour", "parts": "they differ in"}).alias("words"),
        "features",
    )
    rates = words.select(
        name,
        "feature",
        "role",
        pl.col("questioned_rate").alias("in the questioned"),
        pl.col("candidate_rate").alias("in the candidate"),
        pl.col("impostor_rate").alias("in other works"),
    )
    pair = f"{questioned} and {candidate}"
    return [
        Table(f"The evidence on {pair}", summary, rows_in_terminal=len(NAMES) * in_terminal),
        Table(f"The words behind it, per thousand words: {pair}", rates, rows_in_terminal=0),
    ]
