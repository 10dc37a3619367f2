"""The table and chart of `trend`."""

from collections.abc import Iterator

import polars as pl

from chat_db.store.search import PER
from chat_db.studies.core.exhibits import Exhibit, Rates, Table
from chat_db.studies.core.findings import Tables
from chat_db.studies.trend import Trend


def exhibits(study: Trend, tables: Tables) -> Iterator[Exhibit]:
    table = tables["trends"]
    own = tables["trend_works"].group_by("value").agg(points=PER * pl.col("hits") / pl.col("words"))
    frame = table.join(own, on="value", maintain_order="left").select(
        "rate", "low", "high", "points", label="value"
    )
    title = f"\u2068{study.query}\u2069 by {study.by}"
    yield Rates("rates", title, frame, study.by, "Hits in 10,000 words")
    shown = table.select(
        "value", "works", "works_with_hits", "words", "hits", "possible", "rate", "low", "high"
    )
    name = f"by {study.by}" if study.by in shown.columns else study.by
    yield Table(
        "Hits in 10,000 words, with 95% intervals", shown.rename({"value": name}), rows_in_terminal=60
    )
