"""The tables and charts of `unmask`."""

import polars as pl

from chat_db.studies.core.exhibits import Exhibit, Table, lead
from chat_db.studies.core.findings import Tables
from chat_db.studies.core.summaries import curves
from chat_db.studies.unmask import Unmask
from chat_db.studies.unmask.finding import standing_apart
from chat_db.wording import isolated


def exhibits(study: Unmask, tables: Tables) -> list[Exhibit]:
    rows, dropped, accuracy = tables["unmasking_curves"], tables["feature_weights"], pl.col("accuracy")
    figures = {
        "mean accuracy": accuracy.mean(),
        "first round": accuracy.first(),
        "last round": accuracy.last(),
    }
    first_words = dropped.group_by(candidate="model").agg(features=pl.col("feature").head(5))
    ranking = rows.group_by("candidate").agg(**figures).join(first_words, on="candidate", how="left")
    ranking = ranking.sort("mean accuracy", "candidate")
    order = ranking.select("candidate")
    ordered = order.join(rows, on="candidate", maintain_order="left_right")
    lowest = order.head(3).join(dropped, left_on="candidate", right_on="model", maintain_order="left_right")
    by_round = lowest.group_by("candidate", "round", maintain_order=True).agg(features="feature")
    title = f"Unmasking {isolated(study.work)}: the lower a curve falls, the more alike the works"
    family = study.features[0]
    return [
        curves(title, _with_words(ordered, dropped), standing_apart(tables)[0], study.drop, panels=2),
        Table("Candidates, lowest first, with the words that told them apart", ranking, family, 40),
        Table("Words dropped in each round, for the lowest candidates", by_round, family, 0),
    ]


def _with_words(points: pl.DataFrame, dropped: pl.DataFrame) -> pl.DataFrame:
    """A point leads to the words that weighed most in its round, as far as one query can ask for them."""
    feature, family = pl.col("feature"), pl.col("family")
    fits = (family == family.first()) & ~feature.str.contains(" ") & ~feature.first().str.contains(" ")
    words = dropped.group_by("round", candidate="model").agg(
        family.first(), term=feature.filter(fits | (feature == feature.first())).str.join("|")
    )
    search = pl.when(pl.col("term").is_not_null()).then(lead("search", term="term", family="family"))
    joined = points.join(words, ["candidate", "round"], "left", maintain_order="left")
    return joined.with_columns(lead=search.otherwise(lead("texts", name="candidate")))
