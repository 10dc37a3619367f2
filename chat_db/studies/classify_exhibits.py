"""The tables and charts of `classify`."""

import polars as pl

from chat_db.studies.base import Tables
from chat_db.studies.exhibits import Bars, Exhibit, Grid, Strips, Table
from chat_db.studies.predictions import (
    NONE,
    confusion,
    figures,
    strongest_features,
)


def show(label: str, tables: Tables) -> list[Exhibit]:
    measures = {
        "balanced_accuracy": "Balanced accuracy",
        "chance": "Chance level of that",
        "accuracy": "Accuracy",
        "largest_class": "Always naming the largest class",
        "balanced_accuracy_random_split": "Balanced accuracy on a random split",
        "error": "Held-out error",
        "train_error": "Training error",
    }
    pairs = tables["pair_accuracies"].drop("model").sort("balanced_accuracy", maintain_order=True)
    exhibits: list[Exhibit] = [Table("How well the label is recognised", figures(tables, measures))]
    if len(answers := tables["attributions"]):
        nearest = answers.sort("share", descending=True, maintain_order=True).unique(
            "questioned", keep="first"
        )
        columns = {
            "questioned": "work",
            "answer": "answer",
            "candidate": "nearest class",
            "share": "nearest for",
        }
        shown = nearest.sort("questioned").select(*columns, "samples", "reason").rename(columns)
        along = tables["predictions"].filter(pl.col("actual").is_null())
        marks = along.select(
            "work",
            pl.int_range(1, pl.len() + 1).over("work").alias("place"),
            "score",
            **{"class": "predicted"},
        )
        exhibits += [
            Table("Works without a label", shown),
            Strips(
                "along",
                f"The {label} of each unlabelled sample, along its work",
                marks,
                neutral=NONE,
            ),
        ]
    bars = figures(tables, {key: measures[key] for key in measures if "balanced" in key} | {"recall": label})
    chance = figures(tables, {"chance": ""})["value"][0]
    exhibits += [
        Bars(
            "accuracy",
            f"How well {label} is recognised in held-out samples",
            bars.rename({"measure": "label"}),
            x_label="Samples given to their own class, with 95% intervals",
            marks={"chance": chance},
        ),
        *confusion(tables["predictions"], f"Where the held-out samples of each {label} went", label),
        Table("Each pair of classes, hardest first", pairs, rows_in_terminal=15),
        strongest_features(tables["feature_weights"], "The features that weigh most", label),
    ]
    if len(pairs) > 1:
        value = pl.col("balanced_accuracy")
        cells = pairs.sort("second_class", "first_class").select(
            row="second_class",
            column="first_class",
            shade=(2 * value - 1).clip(0, 1),
            text=(100 * value).round().cast(pl.Int32).cast(pl.String),
        )
        exhibits.append(Grid("pairs", "Balanced accuracy (%) of telling each pair of classes apart", cells))
    return exhibits
