"""The table and chart of `trend`."""

from collections.abc import Iterator

import polars as pl

from chat_db.store.search import PER
from chat_db.studies.core.exhibits import Exhibit, Rates, Table, lead
from chat_db.studies.core.findings import Tables
from chat_db.studies.trend import Trend
from chat_db.wording import isolated


def exhibits(study: Trend, tables: Tables) -> Iterator[Exhibit]:
    table = tables["trends"]
    asked = {"term": study.query, "level": study.level.replace("root", "stem"), "label": study.by}
    asked |= {name: "1" for name in ("prefixes", "any_spelling") if getattr(study, name)}
    value = pl.col("value").str.replace(" to ", "..") if study.step else pl.col("value")
    search = {name: pl.lit(each) for name, each in asked.items()} | {"value": value}
    own = (
        tables["trend_works"]
        .group_by("value")
        .agg(
            "work",
            points=PER * pl.col("hits") / pl.col("words"),
            point_leads=lead("search", work="work", **search),
        )
    )
    frame = table.join(own, on="value", maintain_order="left").select(
        "rate", "low", "high", "points", "work", "point_leads", lead("search", **search), label="value"
    )
    title = f"{isolated(study.query)} by {study.by}"
    yield Rates("rates", title, frame, study.by, "Hits in 10,000 words")
    shown = table.select(
        "value", "works", "works_with_hits", "words", "hits", "possible", "rate", "low", "high"
    )
    name = f"by {study.by}" if study.by in shown.columns else study.by
    yield Table(
        "Hits in 10,000 words, with 95% intervals",
        shown.rename({"value": name}),
        rows_in_terminal=60,
        leads=table.select(hits=lead("search", **search)),
    )
