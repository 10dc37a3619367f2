"""The tables and charts of `classify`."""

from collections.abc import Iterator

import polars as pl

from chat_db.studies.classify import Classify
from chat_db.studies.core.exhibits import Bars, Exhibit, Grid, Strips, Table, lead
from chat_db.studies.core.findings import NONE, UNDECIDED, Tables, metric
from chat_db.studies.core.summaries import MEASURES, confusion, figures, strongest_features

PANELS = 8  # works in a chart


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
    yield from _along(label, predictions.filter(pl.col("actual").is_null()))
    bars = figures(tables, {key: MEASURES[key] for key in MEASURES if "balanced" in key} | {"recall": label})
    own_class = pl.col("measure").str.splitn(f"{label}: ", 2).struct[1]
    yield Bars(
        "accuracy",
        f"How well {label} is recognised in held-out samples",
        bars.with_columns(lead("samples", actual=own_class)).rename({"measure": "label"}),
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
        both = lead("samples", actual=pl.concat_list("first_class", "second_class"))
        cells = pairs.select(both, row="second_class", column="first_class", shade=shade, text=text).sort(
            "row", "column"
        )
        yield Grid(
            "pairs",
            "Balanced accuracy (%) of telling each pair of classes apart",
            cells,
            scale="Balanced accuracy",
            lightest=0.5,
        )


def _along(label: str, samples: pl.DataFrame) -> Iterator[Strips]:
    """Works of a single sample stand side by side, and the others each along its passages."""
    single = (pl.len().over("work") == 1) & ((pl.len().over("work") == 1).sum() > 1)
    marks = samples.select(
        "score",
        lead("sample", document_id="document_id", sample="sample"),
        pl.col("predicted").alias("class"),
        work=pl.when(single).then(pl.lit("Works of one sample")).otherwise("work"),
        passage=pl.when(single).then("work").otherwise("passage"),
    ).with_columns(place=pl.int_range(1, pl.len() + 1).over("work"))
    panels = marks.partition_by("work", maintain_order=True)
    pages = [panels[first : first + PANELS] for first in range(0, len(panels), PANELS)]
    for number, page in enumerate(pages, 1):
        title = f"The {label} of each unlabelled sample, along its work"
        title += f" ({number} of {len(pages)})" * (len(pages) > 1)
        yield Strips(
            "along" if number == 1 else f"along-{number}", title, pl.concat(page), neutral=[UNDECIDED, NONE]
        )
