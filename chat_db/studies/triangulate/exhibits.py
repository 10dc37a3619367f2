"""The tables and charts of `triangulate`."""

from collections.abc import Iterator

import polars as pl

from chat_db.studies.core.exhibits import Bars, Exhibit, Shares, Table, label, lead
from chat_db.studies.core.findings import Tables, metric
from chat_db.studies.core.summaries import curves, strongest_features
from chat_db.studies.triangulate import SURVIVES, WITH_AFFIXES, Triangulate


def exhibits(study: Triangulate, tables: Tables) -> Iterator[Exhibit]:
    votes = tables["attributions"].sort("questioned", "model", "candidate")
    title = "Where each work's passages go under a model of the other two"
    pair_model = pl.format("{}, {}", pl.col("candidate").str.join(" / ").over("questioned", "model"), "model")
    shares = votes.select(
        lead("samples", work="questioned", model=pair_model, predicted="candidate"),
        label=label("{}, by {}", "questioned", "model"),
        part="candidate",
        value="share",
    )
    yield Shares("votes", title, shares, "Share of the work's passages")
    pair = pl.concat_str("first_class", "second_class", separator=" / ")
    pairs = tables["pair_accuracies"].with_columns(pair=pair).pivot("model", index="pair", values="accuracy")
    last = pl.col("pair").replace_strict(metric(tables, "accuracy_after_unmasking"))
    shared = pl.col("pair").replace_strict(metric(tables, "shared_words")).cast(pl.Int64)
    survives = pl.when(last >= SURVIVES).then(pl.lit("yes")).otherwise(pl.lit("no"))
    further = {"after unmasking": last, "survives": survives, "shared words": shared}
    yield Table("Accuracy of telling each pair apart", pairs.with_columns(**further))
    passages = (pl.col("share") * pl.col("samples")).round().cast(pl.Int64)
    yield Table(
        title,
        votes.select(work="questioned", features="model", to="candidate", passages=passages, share="share"),
    )
    aramaic = (
        tables["metrics"]
        .filter(metric="aramaic_share")
        .sort("value")
        .select("value", lead("texts", name="subject"), label="subject")
    )
    yield Bars("aramaic", "How Aramaic each work's grammar is", aramaic, "Aramaic share of the affixes")
    angles = (
        tables["metrics"]
        .filter(metric="angle")
        .select(work="subject", degrees=pl.col("value").round().cast(int))
    )
    yield Table("The angle at each work: 60 for unrelated works, over 90 for one between the others", angles)
    languages = aramaic.select(work="label", Hebrew=1 - pl.col("value"), Aramaic="value")
    yield Table("Affixes that belong to one language", languages)
    both = lead("texts", name=pl.concat_list("questioned", "candidate"))
    lines = tables["unmasking_curves"].with_columns(
        both, series_lead=both, candidate=label("{} / {}", "questioned", "candidate")
    )
    yield curves("Does each pair's difference survive unmasking?", lines, [])
    weights = tables["feature_weights"].filter(pl.col("model").str.ends_with(WITH_AFFIXES))
    weights = weights.group_by("favours", "family", "feature", maintain_order=True).agg(
        pl.col("weight").sum()
    )
    yield strongest_features(weights, "The features that mark each work", "work")
    longest = tables["shared_text"].sort("words", descending=True, maintain_order=True).head(20)
    opening = pl.col("text").str.split(" ").list.head(10).list.join(" ")
    own, other = (
        lead("place", document_id=f"{side}document_id", position=f"{side}position") for side in ("", "other_")
    )
    leads = longest.select(work=own, other_work=other, opening=own)
    longest = longest.select("work", "other_work", "words", opening=opening)
    yield Table("The longest direct parallels between two works", longest, rows_in_terminal=5, leads=leads)
