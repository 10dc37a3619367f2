"""The tables and charts of `verify`."""

from collections.abc import Iterator

import polars as pl
from scipy.cluster.hierarchy import leaves_list, linkage

from chat_db.studies.authorship.style.calibration import DIFFERENT, SAME
from chat_db.studies.authorship.style.verifier import OUTSIDE
from chat_db.studies.core.exhibits import Bars, Exhibit, Grid, Map, Table, label, lead
from chat_db.studies.core.findings import Tables
from chat_db.studies.core.summaries import curves
from chat_db.studies.verify import Verify
from chat_db.studies.verify.explanation import explanation
from chat_db.studies.verify.finding import UNJUDGED, outside, ranked
from chat_db.wording import isolated, listing

EXPLAINED = 5  # the first pairs
WITH_FIGURES = 14  # works in a grid whose cells have room for them
BY_STRETCH = 6  # candidates that are drawn


def exhibits(study: Verify, tables: Tables) -> Iterator[Exhibit]:
    work, verdicts = study.work, ranked(tables["verdicts"])
    is_divided = bool(work) and len(tables["stretches"]) > 0
    columns = ["candidate", "probability", "verdict"]
    if work is None or is_divided:
        columns.insert(0, "questioned")
    if verdicts["caution"].is_not_null().any():
        columns.append("caution")
    if is_divided:
        verdicts = (
            tables["stretches"]
            .select(questioned="stretch")
            .join(verdicts, "questioned", maintain_order="left_right")
        )
        best = verdicts.filter(pl.int_range(pl.len()).over("questioned") < BY_STRETCH)
        short = pl.col("questioned").str.strip_prefix(work).str.strip_chars_start("@, ")
        title = f"Do the stretches of {isolated(str(work))} share their authors with a candidate?"
        yield _bars(title, best.with_columns(group=short), "candidate")
    elif work:
        yield _bars(f"Does {isolated(work)} share its author with a candidate?", verdicts, "candidate")
    elif study.author:
        verdicts = verdicts.sort(UNJUDGED, "probability", "questioned")
        title = (
            f"Does each work of {listing(list(map(isolated, study.author)))} share its author with the rest?"
        )
        yield _bars(title, verdicts, "questioned")
        yield _spread(verdicts.join(outside(tables), ["questioned", "candidate"], maintain_order="left"))
    else:
        yield _grid(verdicts)
    order = "least likely" if study.author and not work else "likeliest"
    yield Table(
        f"Verdicts{' by stretch' if is_divided else ''}, the {order} first",
        verdicts.select(columns),
        rows_in_terminal=40,
    )
    for place, row in enumerate((ranked(verdicts) if is_divided else verdicts).head(EXPLAINED).to_dicts()):
        yield from explanation(tables, row["questioned"], row["candidate"], in_terminal=place == 0)
    if work and not is_divided:
        lines = verdicts.select("candidate").join(
            tables["unmasking_curves"], on="candidate", maintain_order="left_right"
        )
        same = verdicts.filter(pl.col("candidate").is_in(lines["candidate"].implode()), verdict="same")
        yield curves(
            f"For comparison: unmasking {isolated(work)}", lines, same["candidate"].head(6).to_list()
        )


def _bars(title: str, verdicts: pl.DataFrame, named: str) -> Bars:
    said = pl.when(UNJUDGED).then(pl.lit("not judged")).otherwise("verdict")
    return Bars(
        "verdicts",
        title,
        verdicts.select(
            "^group$", lead("texts", name=named), label=label("{}: {}", named, said), value="probability"
        ),
        x_label="Probability of one author, at even prior odds",
        marks={"different": DIFFERENT, "same": SAME},
    )


def _spread(verdicts: pl.DataFrame) -> Map:
    """Only the works in doubt are named, where there are many."""
    is_doubted = (pl.col("verdict") != "same") & (pl.col("deviations") >= 1)
    named = is_doubted | (pl.col("deviations") >= OUTSIDE) | (pl.len() <= 15)
    return Map(
        "spread",
        "How far each work lies from the author's others",
        verdicts.select(
            lead("texts", name="questioned"),
            label=pl.when(named).then("questioned"),
            group="verdict",
            x="deviations",
            y=pl.col("questioned_words") / 1000,
        ),
        x_label="Standard deviations beyond his usual work",
        y_label="Thousands of words read",
        legend="verdict",
        has_one_scale=False,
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
            figure = f"{probability:.0%}" if said and len(works) <= WITH_FIGURES else ""
            cells.append((row, column, probability, f"={figure}" if said == "same" else figure))
    frame = pl.DataFrame(cells, schema=["row", "column", "shade", "text"], orient="row")
    frame = frame.with_columns(lead("texts", name=pl.concat_list("row", "column")))
    return Grid(
        "verdicts",
        "Which works share an author? The verdict same is marked =",
        frame,
        scale="Probability of one author",
    )
