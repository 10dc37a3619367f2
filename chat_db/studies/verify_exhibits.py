"""Puts verdicts into words, tables and charts."""

import polars as pl

from chat_db.learners.verifier.calibration import DIFFERENT, SAME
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
    "impostors": "Rounds won against impostors",
}
_FAMILIES = dict.fromkeys(["phrase_gap", "word_pairs", "word_triples", "grammar"], "word-ngrams")
EXPLAINED = 5  # pairs, the likeliest first
MANY = 10


def _figure(probability: float) -> str:
    """Rounded towards one half, so that no figure shows certainty or a threshold that it has not reached."""
    hundredths = int(abs(probability - 0.5) * 100 + 1e-9)
    return f"{(50 + (hundredths if probability > 0.5 else -hundredths)) / 100:.2f}"


def _ranked(verdicts: pl.DataFrame) -> pl.DataFrame:
    unjudged = pl.col("caution").str.starts_with("not judged").fill_null(False)
    return verdicts.sort(unjudged, -pl.col("probability"), "questioned", "candidate")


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
    if work is None:
        return (
            f"Of {len(rows):,} pairs, {len(same):,} have the verdict same, {len(different):,} different and "
            f"{len(undecided):,} undecided."
        )
    rest = f"Of the {len(rows)} candidates, {len(different)} are different and {len(undecided)} undecided."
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
            f"These are {len(verdicts):,} comparisons, and up to one in a hundred pairs of different authors comes "
            "out the same. A candidate whom nothing else suggests starts from far less than even odds."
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
    for place, (questioned, candidate) in enumerate(
        verdicts.head(EXPLAINED).select(columns=pl.concat_list("questioned", "candidate"))["columns"]
    ):
        shown += _explanation(tables, questioned, candidate, in_terminal=place == 0)
    curves = (
        verdicts.select("candidate").join(
            tables["unmasking_curves"], on="candidate", maintain_order="left_right"
        )
        if work
        else None
    )
    if curves is not None and len(curves):
        shown.append(
            Curves(
                "curves",
                f"One piece of the evidence: unmasking {work}",
                curves.select(
                    panel=pl.lit("On held-out samples"), series="candidate", x="round", y="accuracy"
                ),
                x_label="Round (5 words dropped in each)",
                y_label="Accuracy of telling the two apart",
                highlight=verdicts.filter(verdict="same")["candidate"].head(6).to_list(),
                chance=0.5,
            )
        )
    return shown


def _bars(verdicts: pl.DataFrame, work: str) -> Bars:
    unjudged = pl.col("caution").str.starts_with("not judged").fill_null(False)
    return Bars(
        "verdicts",
        f"Is {work} by the same author?",
        verdicts.select(
            label="candidate",
            value="probability",
            group=pl.when(unjudged).then(pl.lit("not judged")).otherwise("verdict"),
        ),
        x_label="Probability of one author, at even prior odds",
        marks={"different": DIFFERENT, "same": SAME},
    )


def _grid(verdicts: pl.DataFrame) -> Grid:
    """Works that are alike stand together."""
    from scipy.cluster.hierarchy import leaves_list, linkage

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
            probability, verdict = pairs.get(frozenset((row, column)), (float("nan"), ""))
            cells.append((row, column, probability, "=" if verdict == "same" else ""))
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
    family = pl.col("evidence").replace_strict(_FAMILIES, default="words")
    name = pl.col("evidence").replace(NAMES)
    behind = words.group_by("evidence").agg(pl.col("role").first(), features=pl.col("feature").head(5))
    summary = evidence.join(behind, on="evidence", how="left", maintain_order="left").select(
        name,
        "value",
        pl.col("log_odds").exp().alias("multiplies the odds by"),
        pl.col("role").replace({"unites": "both favour", "parts": "they differ in"}).alias("words"),
        "features",
        family=family,
    )
    rates = words.select(
        name,
        "feature",
        "role",
        pl.col("questioned_rate").alias("in the questioned"),
        pl.col("candidate_rate").alias("in the candidate"),
        pl.col("impostor_rate").alias("in other works"),
        family=family,
    )
    pair = f"{questioned} and {candidate}"
    return [
        Table(f"The evidence on {pair}", summary, rows_in_terminal=len(NAMES) * in_terminal),
        Table(f"The words behind it, per thousand words: {pair}", rates, rows_in_terminal=0),
    ]
