"""The tables and charts of `collate`."""

from collections.abc import Iterator

import polars as pl

from chat_db.learners.alignment.collation import ABBREVIATION, REAL, SPELLING, UNCLEAR
from chat_db.learners.distances import FIRM
from chat_db.studies.collate import Collate, fragments
from chat_db.studies.core import synopses
from chat_db.studies.core.exhibits import Exhibit, Table, Unrooted, lead
from chat_db.studies.core.findings import Tables
from chat_db.wording import isolated

SIDE_BY_SIDE = 12  # witnesses in a table with a column for each


def exhibits(study: Collate, tables: Tables) -> Iterator[Exhibit]:
    rows, branches = tables["collations"], tables["witness_branches"]
    branches = branches.with_columns(lead("texts", name=pl.lit(study.work), witness="witnesses"))
    yield Unrooted("tree", f"The witnesses of {isolated(study.work)}, by their real variants", branches, FIRM)
    whole = rows.join(tables["fragment_places"], left_on="witness", right_on="fragment", how="anti")
    names = whole["witness"].unique().sort().to_list()
    pairs = tables["agreements"].filter(pl.col("witness").is_in(names), pl.col("other_witness").is_in(names))
    pairs = pairs.sort("witness", "other_witness")
    if 2 < len(names) <= SIDE_BY_SIDE:
        pairs = pairs.rename({"witness": " "}).pivot(
            "other_witness", on_columns=names, index=" ", values="agreement"
        )
    yield Table("The share of places at which two witnesses agree, spelling aside", pairs)
    kinds = {kind: (pl.col("difference") == kind).sum() for kind in [*REAL, SPELLING, ABBREVIATION, UNCLEAR]}
    usual = whole.filter(variant=1).drop_nulls("reading").select("place").unique()
    lacking = len(usual) - pl.col("place").is_in(usual["place"].implode()).sum()
    differences = whole.group_by("witness").agg(words=pl.col("reading").count(), **kinds, lacuna=lacking)
    yield Table("The places at which each witness differs from the most", differences.sort("witness"))
    yield from _fragments(tables)
    if synopsis := synopses.of(tables):
        yield synopsis


def _fragments(tables: Tables) -> Iterator[Table]:
    sidings = tables["sidings"]
    found = tables["fragment_places"].group_by("fragment", maintain_order=True)
    counts = fragments.counts(sidings).select(
        "fragment", tally=pl.format("{}: {} of {}", "witness", "agrees", "variants")
    )
    yield Table(
        "Each fragment's place, and at how many of the witnesses' variants it agrees with each",
        found.agg(pl.sum("words"), passages=pl.col("passage").drop_nulls()).join(
            counts.group_by("fragment").agg(agrees="tally"), "fragment", "left", maintain_order="left"
        ),
    )
    telling = sidings.filter(pl.col("agreeing").list.len().is_between(1, pl.col("differing").list.len()))
    columns = pl.col("reading").fill_null(fragments.LACKING), pl.col("agreeing").alias("with")
    others = pl.col("other_readings").list.unique(maintain_order=True).alias("the others read")
    yield Table(
        "The readings at which a fragment sides with half of the witnesses or fewer",
        telling.select("fragment", "passage", "place", *columns, others),
        rows_in_terminal=15,
    )
