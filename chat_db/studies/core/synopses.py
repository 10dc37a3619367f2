"""The synopsis of a collation or of some parallels, from their stored tables."""

import polars as pl

from chat_db.learners.alignment.collation import ADDITION, OMISSION
from chat_db.studies.core.exhibits import Synopsis
from chat_db.studies.core.findings import Tables

DIRECT, QUOTATION, FORMULA = KINDS = ["direct", "quotation", "formula"]  # of parallel


def of(tables: Tables) -> Synopsis | None:
    if len(tables.get("collations", [])):
        return _of_witnesses(
            tables["collations"], tables.get("fragment_places", pl.DataFrame({"fragment": []}))
        )
    if len(tables.get("parallel_words", [])):
        return of_parallels(tables["parallels"], tables["parallel_words"])
    return None


def _of_witnesses(collations: pl.DataFrame, fragments: pl.DataFrame) -> Synopsis:
    is_fragment = pl.col("witness").is_in(fragments["fragment"].to_list())
    cells = collations.sort("place", is_fragment, "witness").select(
        "place", "reading", "difference", "document_id", "position",
        section=pl.coalesce("passage", "work"), row="witness", label="witness",
    )  # fmt: skip
    return Synopsis("The witnesses, word under word", cells)


def place(side: str = "") -> pl.Expr:
    """A work and its passage."""
    return pl.concat_str(f"{side}work", f"{side}passage", separator=" ", ignore_nulls=True)


def of_parallels(parallels: pl.DataFrame, words: pl.DataFrame) -> Synopsis:
    source = pl.concat_str("source", "source_passage", separator=" ", ignore_nulls=True)
    remark = (
        pl.when(kind=QUOTATION)
        .then(pl.format(". Set apart: both quote {}", source))
        .when(kind=FORMULA)
        .then(pl.lit(". Set apart: a stock formula"))
        .otherwise(pl.lit(""))
    )
    percent = (100 * pl.col("similarity")).round().cast(int)
    title = pl.format(
        "{}. {} and {}: {} words, {}% alike{}", "parallel", place(), place("other_"), "words", percent, remark
    )
    shown = parallels.filter(pl.col("parallel") <= words["parallel"].max()).with_columns(section=title)
    words = words.join(shown, "parallel", maintain_order="left")
    return Synopsis("The parallels, word under word", _both_sides(words))


def _both_sides(words: pl.DataFrame) -> pl.DataFrame:
    """Neither side is the standard, so a word that one lacks is the other's addition."""
    sides = []
    for side in ("", "other_"):
        reading = pl.col(f"{side}reading")
        own = pl.when(reading.is_null()).then(pl.lit(OMISSION)).otherwise(pl.lit(ADDITION))
        sides.append(
            words.select(
                "parallel",
                "place",
                "section",
                reading=reading,
                difference=pl.when(pl.col("difference").is_in([ADDITION, OMISSION]))
                .then(own)
                .otherwise("difference"),
                document_id=f"{side}document_id",
                position=f"{side}position",
                row=pl.lit(f"{side}work".replace("_", " ")),
                label=place(side),
            )
        )
    return pl.concat(sides).sort("parallel", "place", maintain_order=True).drop("parallel")
