"""The tables and charts of `triangulate`."""

import polars as pl

from chat_db.studies.base import Tables, metric
from chat_db.studies.exhibits import Bars, Curves, Exhibit, Shares, Table
from chat_db.studies.predictions import (
    strongest_features,
)

WITH_AFFIXES = "words and affixes"
SURVIVES = 0.75  # the accuracy of unmasking's last round: half the way from chance to perfect


def show(tables: Tables) -> list[Exhibit]:
    pair = pl.concat_str("first_class", "second_class", separator=" / ").alias("pair")
    last, shared = metric(tables, "accuracy_after_unmasking"), metric(tables, "shared_words")
    pairs = (
        tables["pair_accuracies"]
        .select(pair, "model", "accuracy")
        .pivot("model", index="pair", values="accuracy")
        .with_columns(pl.col("pair").replace_strict(last).alias("after unmasking"))
        .with_columns(
            survives=pl.when(pl.col("after unmasking") >= SURVIVES)
            .then(pl.lit("yes"))
            .otherwise(pl.lit("no")),
            **{"shared words": pl.col("pair").replace_strict(shared).cast(pl.Int64)},
        )
    )
    votes = tables["attributions"].sort("questioned", "model", "candidate")
    went = votes.select(
        work="questioned",
        features="model",
        to="candidate",
        passages=(pl.col("share") * pl.col("samples")).round().cast(pl.Int64),
        share="share",
    )
    label = pl.format("{}\u200e, by {}", "questioned", "model")
    languages = (
        tables["metrics"].filter(metric="aramaic_share").sort("value").select(label="subject", value="value")
    )
    curves = tables["unmasking_curves"].select(
        panel=pl.lit("On held-out samples"),
        series=pl.concat_str("questioned", "candidate", separator="\u200e / "),
        x="round",
        y="accuracy",
    )
    weights = tables["feature_weights"].filter(pl.col("model").str.ends_with(WITH_AFFIXES))
    return [
        Shares(
            "votes",
            "Where each work's passages go under a model of the other two",
            votes.select(label=label, part="candidate", value="share"),
            x_label="Share of the work's passages",
        ),
        Table("Accuracy of telling each pair apart", pairs),
        Table("Where each work's passages go under a model of the other two", went),
        Bars(
            "aramaic",
            "How Aramaic each work's grammar is",
            languages,
            x_label="Aramaic share of the affixes",
        ),
        Table(
            "The angle at each work: 60 for unrelated works, over 90 for one between the others",
            tables["metrics"]
            .filter(metric="angle")
            .select(work="subject", degrees=pl.col("value").round().cast(int)),
        ),
        Table(
            "Affixes that belong to one language",
            languages.select(work="label", Hebrew=1 - pl.col("value"), Aramaic="value"),
        ),
        Curves(
            "curves",
            "Does each pair's difference survive unmasking?",
            curves,
            x_label="Round (5 words dropped in each)",
            y_label="Accuracy of telling the two works apart",
            chance=0.5,
        ),
        strongest_features(
            weights.group_by("favours", "family", "feature", maintain_order=True).agg(pl.col("weight").sum()),
            "The features that mark each work",
            "work",
        ),
        Table(
            "The longest stretches that two works share word for word",
            tables["shared_text"]
            .sort("words", descending=True, maintain_order=True)
            .select(
                "work",
                "other_work",
                "words",
                opening=pl.col("text").str.split(" ").list.head(10).list.join(" "),
            )
            .head(20),
            rows_in_terminal=5,
        ),
    ]
