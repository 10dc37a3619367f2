"""How a study's results moved from run to run."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from chat_db.outputs import movement
from chat_db.store.sqltext import Connection
from chat_db.studies.core.exhibits import Curves

RUNS = 30  # the latest that are shown
LINES = 6


@dataclass(frozen=True)
class Step:
    number: int  # among the study's runs, from 1
    run: dict[str, Any]
    outcome: movement.Outcome
    moved: list[str]  # since the run before


def steps(connection: Connection, study: str) -> list[Step]:
    """The study's latest runs, the oldest first."""
    runs = connection.sql("from history.runs where study = ? order by run_id", params=[study]).pl().to_dicts()
    found: list[Step] = []
    for number, run in list(enumerate(runs, 1))[-RUNS - 1 :]:
        outcome = movement.outcome(connection, run["run_id"])
        if not found:
            moved = []
        elif _options(found[-1].run) != _options(run):
            moved = ["Its options were changed, so its figures are not set against the earlier ones."]
        else:
            moved = movement.between(found[-1].outcome, outcome)
        found.append(Step(number, run, outcome, moved))
    return found[-RUNS:]


def _options(run: dict[str, Any]) -> tuple[str, str]:
    return run["kind"], run["parameters"]


def chart(history: list[Step]) -> Curves | None:
    """The accuracies and probabilities that moved most, over the runs with the latest options; if any did."""
    alike = [step for step in history if _options(step.run) == _options(history[-1].run)]
    rows = [
        (name.replace(" for ", ": ", 1), step.number, figure)
        for step in alike
        for name, figure in step.outcome.figures.items()
        if ("accuracy" in name or "probability" in name) and 0 <= figure <= 1
    ]
    points = pl.DataFrame(rows, schema={"series": pl.String, "x": pl.Int64, "y": pl.Float64}, orient="row")
    reach = (pl.col("y").max() - pl.col("y").min()).alias("reach")
    moving = points.filter(pl.len().over("series") > 1).group_by("series").agg(reach)
    if not (moving["reach"] >= movement.SHIFT).any():
        return None
    chosen = moving.sort("reach", "series", descending=[True, False]).head(LINES).select("series")
    lines = chosen.join(points, on="series", maintain_order="left_right")
    measures = lines["series"].str.split(": ").list.first().unique()
    if len(measures) == 1 and lines["series"].str.contains(": ").all():
        lines = lines.with_columns(pl.col("series").str.strip_prefix(f"{measures[0]}: "))
    words = alike[0].run["words"], alike[-1].run["words"]
    return Curves(
        "history",
        "The figures that moved most from run to run",
        lines.select(panel=pl.lit(f"From {words[0]:,} to {words[1]:,} words"), series="series", x="x", y="y"),
        x_label="Run",
        y_label=measures[0].capitalize() if len(measures) == 1 else "Accuracy or probability",
    )
