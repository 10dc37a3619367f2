"""The exhibits that several studies have."""

import polars as pl

from chat_db.studies.core.exhibits import Curves, Grid, Table, lead
from chat_db.studies.core.findings import Tables

MEASURES = {
    "balanced_accuracy": "Balanced accuracy",
    "chance": "Chance level of that",
    "accuracy": "Accuracy",
    "largest_class": "Always naming the largest class",
    "balanced_accuracy_within": "Balanced accuracy of the classes that could not be held out so",
    "balanced_accuracy_random_split": "Balanced accuracy on a random split",
    "error": "Held-out error",
    "train_error": "Training error",
}
PANELS = {"accuracy": "On held-out samples", "train_accuracy": "On training samples, as in the paper"}


def curves(title: str, rows: pl.DataFrame, highlight: list[str], drop: int = 5, panels: int = 1) -> Curves:
    """Rows of `unmasking_curves` as a chart, with a line for each candidate in their order.

    Without a `lead` and a `series_lead` of their own, they lead to the candidate.
    """
    leads = [
        name if name in rows.columns else lead("texts", name="candidate").alias(name)
        for name in ("lead", "series_lead")
    ]
    lines = pl.concat(
        rows.select(*leads, panel=pl.lit(PANELS[column]), series="candidate", x="round", y=column)
        for column in list(PANELS)[:panels]
    )
    labels = f"Round ({drop} words dropped in each)", "Accuracy of telling the two works apart"
    return Curves("curves", title, lines, *labels, highlight, chance=0.5)


def confusion(predictions: pl.DataFrame, title: str, noun: str) -> list[Grid | Table]:
    """The confusion matrix of the held-out samples, as a chart and as a table."""
    tested = predictions.drop_nulls("actual")
    classes = pl.concat([tested["actual"], tested["predicted"]]).unique().sort()
    cells = classes.to_frame("actual").join(classes.to_frame("predicted"), how="cross")
    counts = tested.group_by("actual", "predicted").len()
    cells = cells.join(counts, on=cells.columns, how="left").fill_null(0).sort(cells.columns)
    samples = lead("samples", actual="actual", predicted="predicted")
    cells = cells.with_columns(lead=pl.when(pl.col("len") > 0).then(samples))
    shaded = cells.select(
        "lead",
        row="actual",
        column="predicted",
        shade=pl.col("len") / pl.col("len").sum().over("actual"),
        text=pl.col("len").cast(pl.String).replace("0", ""),
    )
    corner = f"true {noun} \\ given to"
    wide, leads = (
        cells.rename({"actual": corner}).pivot("predicted", index=corner, values=each)
        for each in ("len", "lead")
    )
    table = Table(
        "Confusion matrix of the held-out samples",
        wide,
        rows_in_terminal=25 * (len(classes) <= 8),
        leads=leads.drop(corner),
    )
    return [
        Grid(
            "confusion", title, shaded, x_label="Given to", y_label=f"True {noun}", scale="Share of the row"
        ),
        table,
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
