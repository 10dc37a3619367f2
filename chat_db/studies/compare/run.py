"""Measures the distances, and places the works on a map."""

import numpy as np
import polars as pl

from chat_db.errors import ChatDbError
from chat_db.learners.distances import (
    FIRM,
    branches,
    classical_scaling,
    commonest,
    distances,
    supports,
    ward_tree,
)
from chat_db.studies.compare import DELTAS, Compare
from chat_db.studies.core.corpus import WHOLE, Corpus, lengths, spans
from chat_db.studies.core.findings import Findings, Tables
from chat_db.wording import listing

MIN_WORDS = 500
STEADY_WORDS = 2000
MAX_WORKS = 2000
MAX_LEAVES = 150
RANGES = 5


def run(study: Compare, corpus: Corpus, findings: Findings) -> None:
    documents = corpus.long_enough(MIN_WORDS, [], "compare")
    sizes = lengths(documents)
    if not 3 <= len(sizes) <= MAX_WORKS:
        raise ChatDbError(
            f"`compare` takes 3 to {MAX_WORKS:,} works of at least {MIN_WORDS} words, and found {len(sizes):,}. "
            + ("For two works, use `chat-db verify`." if len(sizes) < 3 else "Choose some with --where.")
        )
    with corpus.progress.task("Counting", 0):
        matrix = corpus.matrix(spans(documents, "work"), study.features, WHOLE)
    if empty := matrix.samples["work"].filter(matrix.counts.sum(axis=1) == 0).to_list():
        findings.note(f"Left out, with no such feature: {listing(empty)}.")
        corpus.documents = documents.filter(~pl.col("work").is_in(empty))
        run(study, corpus, findings)
        return
    families = (matrix.of([each]).frequencies for each in study.features)
    table = np.hstack([own[:, commonest(own, study.top, study.culling / 100)].toarray() for own in families])
    if table.shape[1] < 2:
        raise ChatDbError(
            "These works have too few such features. Lower --culling, or choose other --features."
        )
    table = table[:, np.argsort(-table.sum(axis=0), kind="stable")]
    apart = distances(table, study.distance)
    places, shares = classical_scaling(apart)
    works, (first, second) = matrix.samples["work"], np.nonzero(~np.eye(len(sizes), dtype=bool))
    labels = works.replace_strict(_labels(study, documents), default=None, return_dtype=pl.String)
    findings.add("distances", work=works[first], other_work=works[second], distance=apart[first, second])
    findings.add("map_places", work=works, label=labels, x=places[:, 0], y=places[:, 1])
    findings.measure("features", None, table.shape[1])
    for axis, share in zip("xy", shares, strict=True):
        findings.measure("variance_share", axis, share)
    findings.say(_finding(study, neighbours(findings.tables)))
    findings.note(
        "Nearness is no attribution: genre and subject draw works together too. See `chat-db verify`."
    )
    if short := [work for work, size in sizes.items() if size < STEADY_WORDS]:
        findings.note(f"With under {STEADY_WORDS:,} words, these are placed loosely: {listing(short)}.")
    if len(works) > MAX_LEAVES:
        findings.note(f"No tree is drawn of more than {MAX_LEAVES} works. Choose some with --where.")
        return
    joins = ward_tree(apart)
    tree = branches(joins)
    support = supports(table, study.distance, tree, study.seed)
    findings.add(
        "branches",
        works=[works[sorted(each)].to_list() for each in tree],
        distance=joins[:, 2],
        support=support,
    )
    findings.say(
        f"Of the tree's {len(tree) - 1} groups, {(support[:-1] >= FIRM).sum()} are in at least {FIRM:.0%} of the "
        "trees from resampled features."
    )


def _labels(study: Compare, documents: pl.DataFrame) -> dict[str, str]:
    """The value that most of each work has. Many different numbers, such as years, become ranges."""
    values = (
        documents.group_by("work", value=pl.col(study.colour))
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


def neighbours(tables: Tables) -> pl.DataFrame:
    """Each work with its nearest, and the labels of both."""
    labels = tables["map_places"].select("work", "label")
    nearest = tables["distances"].sort("distance", "work", "other_work").unique("work", keep="first")
    others = labels.select(other_work="work", other_label="label")
    return nearest.join(labels, on="work").join(others, on="other_work").sort("distance", "work")


def _finding(study: Compare, nearest: pl.DataFrame) -> str:
    work, other, distance = nearest.select("work", "other_work", "distance").row(0)
    finding = (
        f"Of {len(nearest):,} works, the two most alike in style are {work} and {other}, at a "
        f"{DELTAS[study.distance]} of {distance:.2f}."
    )
    grouped = nearest.drop_nulls("label").filter(pl.len().over("label") > 1)
    if len(grouped) and nearest["label"].n_unique() > 1:
        agreeing = len(grouped.filter(pl.col("label") == pl.col("other_label")))
        finding += (
            f" Of the {len(grouped):,} that share their {study.colour} with another work, {agreeing:,} have "
            "such a work as nearest neighbour."
        )
    return finding
