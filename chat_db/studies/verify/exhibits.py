"""The tables and charts of `verify`."""

from collections.abc import Iterator

import polars as pl
from scipy.cluster.hierarchy import leaves_list, linkage

from chat_db.learners.verifier.calibration import DIFFERENT, SAME
from chat_db.studies.core.exhibits import Bars, Exhibit, Grid, Table
from chat_db.studies.core.findings import Tables
from chat_db.studies.core.summaries import curves
from chat_db.studies.verify import Verify
from chat_db.studies.verify.finding import UNJUDGED, ranked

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


def exhibits(study: Verify, tables: Tables) -> Iterator[Exhibit]:
    work, verdicts = study.work, ranked(tables["verdicts"])
    columns = ["questioned"] * (work is None) + ["candidate", "probability", "verdict"]
    columns += ["caution"] * verdicts["caution"].is_not_null().any()
    yield _bars(verdicts, work) if work else _grid(verdicts)
    yield Table("Verdicts, the likeliest first", verdicts.select(columns), rows_in_terminal=40)
    for place, row in enumerate(verdicts.head(EXPLAINED).to_dicts()):
        yield from _explanation(tables, row["questioned"], row["candidate"], in_terminal=place == 0)
    if work:
        lines = verdicts.select("candidate").join(
            tables["unmasking_curves"], on="candidate", maintain_order="left_right"
        )
        same = verdicts.filter(pl.col("candidate").is_in(lines["candidate"].implode()), verdict="same")
        yield curves(
            f"One piece of the evidence: unmasking {work}", lines, same["candidate"].head(6).to_list()
        )


def _bars(verdicts: pl.DataFrame, work: str) -> Bars:
    said = pl.when(UNJUDGED).then(pl.lit("not judged")).otherwise("verdict")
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
