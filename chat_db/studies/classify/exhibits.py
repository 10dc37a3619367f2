"""The tables and charts of `classify`."""

from collections.abc import Iterator

import polars as pl

from chat_db.studies.classify import Classify
from chat_db.studies.core.exhibits import Bars, Exhibit, Grid, Strips, Table
from chat_db.studies.core.findings import NONE, Tables, metric
from chat_db.studies.core.summaries import MEASURES, confusion, figures, strongest_features


def exhibits(study: Classify, tables: Tables) -> Iterator[Exhibit]:
    label, predictions = study.label, tables["predictions"]
    yield Table("How well the label is recognised", figures(tables, MEASURES))
    nearest = (
        tables["attributions"]
        .sort("share", descending=True, maintain_order=True)
        .unique("questioned", keep="first")
    )
    names = {"questioned": "work", "answer": "answer", "candidate": "nearest class", "share": "nearest for"}
    yield Table(
        "Works without a label", nearest.sort("questioned").select(*names, "samples", "reason").rename(names)
    )
    along = predictions.filter(pl.col("actual").is_null()).rename({"predicted": "class"})
    along = along.select("work", "score", "class", place=pl.int_range(1, pl.len() + 1).over("work"))
    yield Strips("along", f"The {label} of each unlabelled sample, along its work", along, neutral=NONE)
    bars = figures(tables, {key: MEASURES[key] for key in MEASURES if "balanced" in key} | {"recall": label})
    yield Bars(
        "accuracy",
        f"How well {label} is recognised in held-out samples",
        bars.rename({"measure": "label"}),
        x_label="Samples given to their own class, with 95% intervals",
        marks={"chance": metric(tables, "chance")[""]},
    )
    yield from confusion(predictions, f"Where the held-out samples of each {label} went", label)
    pairs = tables["pair_accuracies"].drop("model").sort("balanced_accuracy", maintain_order=True)
    yield Table("Each pair of classes, hardest first", pairs, rows_in_terminal=15)
    yield strongest_features(tables["feature_weights"], "The features that weigh most", label)
    if len(pairs) > 1:
        value = pl.col("balanced_accuracy")
        shade, text = (2 * value - 1).clip(0, 1), (100 * value).round().cast(pl.Int32).cast(pl.String)
        cells = pairs.select(row="second_class", column="first_class", shade=shade, text=text).sort(
            "row", "column"
        )
        yield Grid("pairs", "Balanced accuracy (%) of telling each pair of classes apart", cells)
