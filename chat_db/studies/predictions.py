"""The result tables and exhibits that every study with classes has."""

from typing import Annotated

import numpy as np
import polars as pl
from pydantic import AfterValidator, BeforeValidator

from chat_db.errors import did_you_mean
from chat_db.learners.validation import Figure
from chat_db.studies.base import Tables
from chat_db.studies.exhibits import Grid, Table
from chat_db.studies.inputs import FAMILIES

NONE = "none of these"
UNDECIDED = "undecided"


def _families(names: list[str]) -> list[str]:
    chosen = list(dict.fromkeys(name.strip().lower() for name in names if name.strip()))
    for name in chosen or [""]:
        if name not in FAMILIES:
            raise ValueError(f"There are no features '{name}'. {did_you_mean(name, FAMILIES)}")
    return chosen


Families = Annotated[
    list[str],
    BeforeValidator(lambda value: value.split(",") if isinstance(value, str) else value),
    AfterValidator(_families),
]


def with_places(samples: pl.DataFrame) -> pl.DataFrame:
    return samples.with_columns(place=pl.int_range(1, pl.len() + 1).over("work", "witness"))


def prediction_rows(
    samples: pl.DataFrame,
    model: str,
    classes: list[str],
    scores: np.ndarray,
    chances: np.ndarray,
    folds: np.ndarray | None = None,
) -> pl.DataFrame:
    """Rows of `predictions`, for samples that have a `place` and a `label`."""
    return samples.select("document_id", "sample", "work", "passage", "place", actual="label").with_columns(
        model=pl.lit(model),
        fold=pl.Series([None] * len(samples) if folds is None else folds.tolist(), dtype=pl.Int32),
        predicted=pl.Series(classes).gather(scores.argmax(axis=1)),
        score=pl.Series(chances.max(axis=1)).fill_nan(None),
    )


def figure_row(name: str, subject: str | None, figure: Figure) -> tuple:
    return name, subject, figure.value, figure.low, figure.high


def weight_rows(
    features: pl.DataFrame, weights: np.ndarray, classes: list[str], model: str, each: int = 25
) -> pl.DataFrame:
    """Rows of `feature_weights`: for each class, the features that speak for it most."""
    rows = []
    for name, own in zip(classes, weights, strict=True):
        best = np.argsort(-own, kind="stable")[: min(each, (own > 0).sum())]
        rows.append(features[best].with_columns(model=pl.lit(model), weight=own[best], favours=pl.lit(name)))
    return pl.concat(rows)


def confusion(predictions: pl.DataFrame, title: str, noun: str) -> list[Grid | Table]:
    """The confusion matrix of the held-out samples, as a chart and as a table."""
    tested = predictions.drop_nulls("actual")
    classes = pl.concat([tested["actual"], tested["predicted"]]).unique().sort()
    cells = (
        classes.to_frame("actual")
        .join(classes.to_frame("predicted"), how="cross")
        .join(tested.group_by("actual", "predicted").len(), on=["actual", "predicted"], how="left")
        .fill_null(0)
        .sort("actual", "predicted")
    )
    shaded = cells.select(
        row="actual",
        column="predicted",
        shade=pl.col("len") / pl.col("len").sum().over("actual"),
        text=pl.col("len").cast(pl.String).replace("0", ""),
    )
    corner = f"true {noun} \\ given to"
    wide = cells.rename({"actual": corner}).pivot("predicted", index=corner, values="len")
    return [
        Grid("confusion", title, shaded, x_label="Given to", y_label=f"True {noun}"),
        Table(
            "Confusion matrix of the held-out samples", wide, rows_in_terminal=25 if len(classes) <= 8 else 0
        ),
    ]


def strongest_features(weights: pl.DataFrame, title: str, noun: str) -> Table:
    best = (
        weights.sort("weight", descending=True, maintain_order=True)
        .group_by(pl.col("favours").alias(noun), "family")
        .agg(features=pl.col("feature").head(8))
        .sort(noun, "family")
    )
    return Table(title, best)


def figures(tables: Tables, names: dict[str, str]) -> pl.DataFrame:
    """The stored metrics of these names, in this order, under the words given for them."""
    wanted = pl.DataFrame({"metric": list(names), "measure": list(names.values())})
    return wanted.join(tables["metrics"], on="metric", maintain_order="left_right").select(
        pl.concat_str("measure", "subject", separator=": ", ignore_nulls=True), "value", "low", "high"
    )
