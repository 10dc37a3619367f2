"""Distances between works, with the tree and the map of classical stylometry."""

from typing import Any, Literal

import numpy as np
import polars as pl
from pydantic import Field, field_validator
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.learners import stylo
from chat_db.studies.base import Findings, Study, Tables, listing, metric, metrics
from chat_db.studies.corpus import Corpus
from chat_db.studies.exhibits import Exhibit, Map, Table, Tree
from chat_db.studies.inputs import FAMILIES, Inputs
from chat_db.studies.running_text import lengths

MIN_WORDS = 500
STEADY_WORDS = 2000
MAX_WORKS = 2000
MAX_LEAVES = 150
WHOLE = 10**12  # a sample size that no work reaches
RANGES = 5
NAMES = {"cosine": "cosine Delta", "burrows": "Burrows' Delta", "eder": "Eder's Delta"}


class Compare(Study):
    method = (
        "Each work is described by the relative frequencies of the commonest features, standardised over the works. "
        "The distance is cosine Delta unless Burrows' or Eder's was chosen. The tree joins works by Ward's method, "
        "and the map is classical multidimensional scaling."
    )
    limits = (
        "Genre, period, language and shared text draw works together as an author does, and every work has a nearest "
        "neighbour. Distances change when works are added. The map shows only part of the distances, and is no "
        "attribution: `chat-db verify` weighs that."
    )

    features: list[str] = Field(default_factory=lambda: ["function-words"], min_length=1)
    top: int = Field(300, ge=2, le=20_000)
    culling: float = Field(0, ge=0, le=100)
    distance: Literal["cosine", "burrows", "eder"] = "cosine"
    colour: str = "author"

    @field_validator("features", mode="before")
    @classmethod
    def _families(cls, given: Any) -> Any:
        names = [name.strip() for name in given.split(",")] if isinstance(given, str) else given
        for name in names:
            if name not in FAMILIES:
                raise ValueError(f"There are no features '{name}'. {did_you_mean(name, FAMILIES)}")
        return list(dict.fromkeys(names))

    def default_name(self) -> str:
        return "compare"

    def inputs(self) -> Inputs:
        return Inputs(self.where, labels=[self.colour], families=self.features)

    def run(self, corpus: Corpus) -> Findings:
        documents = corpus.one_witness_each()
        sizes = lengths(documents)
        works = [work for work, size in sizes.items() if size >= MIN_WORDS]
        if not 3 <= len(works) <= MAX_WORKS:
            raise ChatDbError(
                f"`compare` takes 3 to {MAX_WORKS:,} works of at least {MIN_WORDS} words, and found {len(works):,}. "
                + ("For two works, use `chat-db verify`." if len(works) < 3 else "Choose some with --where.")
            )
        documents = documents.filter(pl.col("work").is_in(works))
        with corpus.progress.task("Counting", 0):
            matrix = corpus.matrix(documents, self.features, WHOLE, whole_works=True)
        works = matrix.samples["work"].to_list()
        frequencies = []
        for family in self.features:
            own = matrix.frequencies[:, np.flatnonzero(matrix.features["family"] == family)]
            frequencies.append(own[:, stylo.commonest(own, self.top, self.culling / 100)].toarray())
        table = np.hstack(frequencies)
        if table.shape[1] < 2:
            raise ChatDbError(
                "These works have too few such features. Lower --culling, or choose other --features."
            )
        apart = stylo.distances(table[:, np.argsort(-table.sum(axis=0), kind="stable")], self.distance)
        places, shares = stylo.scale(apart)
        first, second = np.nonzero(~np.eye(len(works), dtype=bool))
        names = pl.Series(works)
        labels = self._labels(documents)
        tables = {
            "distances": pl.DataFrame(
                {"work": names[first], "other_work": names[second], "distance": apart[first, second]}
            ),
            "map_places": pl.DataFrame(
                {
                    "work": works,
                    "label": [labels.get(work) for work in works],
                    "x": places[:, 0],
                    "y": places[:, 1],
                },
                schema_overrides={"label": pl.String},
            ),
            "metrics": metrics(
                [("features", None, table.shape[1]), *zip(["variance_share"] * 2, "xy", shares, strict=True)]
            ),
        }
        return Findings(self._finding(tables), tables, self._notes(sizes, len(works)))

    def _labels(self, documents: pl.DataFrame) -> dict[str, str]:
        """The value that most of each work has. Many different numbers, such as years, become ranges."""
        values = (
            documents.group_by("work", value=pl.col(self.colour))
            .agg(pl.col("length").sum())
            .sort("length", "value", descending=[True, False])
            .unique("work", keep="first")
            .drop_nulls("value")
        )
        value = pl.col("value")
        if values["value"].dtype.is_numeric() and values["value"].n_unique() > 2 * RANGES:
            band = (value.rank("min") - 1) * RANGES // pl.len()
            value = pl.format("{} to {}", value.min().over(band), value.max().over(band))
        return dict(values.select("work", value.cast(pl.String)).iter_rows())

    @staticmethod
    def _notes(sizes: dict[str, int], drawn: int) -> list[str]:
        notes = [
            "Nearness is no attribution: genre and subject draw works together too. See `chat-db verify`."
        ]
        if short := [work for work, size in sizes.items() if size < MIN_WORDS]:
            notes.append(f"Left out, with under {MIN_WORDS} words: {listing(short)}.")
        if short := [work for work, size in sizes.items() if MIN_WORDS <= size < STEADY_WORDS]:
            notes.append(f"With under {STEADY_WORDS:,} words, these are placed loosely: {listing(short)}.")
        if drawn > MAX_LEAVES:
            notes.append(f"No tree is drawn of more than {MAX_LEAVES} works. Choose some with --where.")
        return notes

    @staticmethod
    def _neighbours(tables: Tables) -> pl.DataFrame:
        labels = tables["map_places"].select("work", "label")
        nearest = tables["distances"].sort("distance", "work", "other_work").unique("work", keep="first")
        return (
            nearest.join(labels, on="work")
            .join(labels.select(other_work="work", other_label="label"), on="other_work")
            .sort("distance", "work")
        )

    def _finding(self, tables: Tables) -> str:
        nearest = self._neighbours(tables)
        work, other, distance = nearest.select("work", "other_work", "distance").row(0)
        finding = (
            f"Of {len(nearest):,} works, the nearest two are {work} and {other}, at a {NAMES[self.distance]} of "
            f"{distance:.2f}."
        )
        grouped = nearest.drop_nulls("label").filter(pl.len().over("label") > 1)
        if len(grouped) and nearest["label"].n_unique() > 1:
            agreeing = len(grouped.filter(pl.col("label") == pl.col("other_label")))
            finding += (
                f" Of the {len(grouped):,} that share their {self.colour} with another work, {agreeing:,} have "
                "such a work as nearest neighbour."
            )
        return finding

    def show(self, tables: Tables) -> list[Exhibit]:
        places = tables["map_places"].select("x", "y", label="work", group="label")
        shares = metric(tables, "variance_share")
        basis = (
            f"{NAMES[self.distance]} on {metric(tables, 'features')[None]:,.0f} {' and '.join(self.features)}"
        )
        shown: list[Exhibit] = []
        if len(places) <= MAX_LEAVES:
            apart = np.zeros((len(places), len(places)))
            apart[~np.eye(len(places), dtype=bool)] = tables["distances"]["distance"]
            shown.append(
                Tree(
                    "tree",
                    f"Works joined by likeness of style: {basis}",
                    places.select("label", "group"),
                    linkage(squareform(apart), "ward", optimal_ordering=True).tolist(),
                    x_label="Distance at which branches join (Ward's method)",
                    legend=self.colour,
                )
            )
        nearest = self._neighbours(tables).select(
            "work",
            pl.col("label").alias(f"its {self.colour}"),
            pl.col("other_work").alias("nearest"),
            "distance",
        )
        return [
            *shown,
            Map(
                "map",
                f"A map of the works: {basis}",
                places,
                x_label=f"First axis ({shares['x']:.0%} of the variance)",
                y_label=f"Second axis ({shares['y']:.0%})",
                legend=self.colour,
            ),
            Table("Each work and its nearest neighbour", nearest, rows_in_terminal=40),
        ]
