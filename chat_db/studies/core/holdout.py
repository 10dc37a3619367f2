"""Which samples must stay together in one fold, so that a figure measures the label and nothing else."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from chat_db.errors import ChatDbError
from chat_db.learners.validation import FOLDS
from chat_db.wording import listing

# The frames here have a row per sample, with document_id, sample, work, passage, ordinal, `label`,
# `author`, and `held`, the column that the user asked to hold out.


@dataclass(frozen=True)
class Protocol:
    groups: np.ndarray
    held: str  # what is held out: a column's name, "blocks", "passage" or "none"
    blocked: list[str]  # the classes that had to be split into contiguous blocks
    one_author: list[str] = field(default_factory=list)  # the classes that are all one author's
    lesser: list[str] = field(
        default_factory=list
    )  # the classes of which only less than that could be held out

    @property
    def phrase(self) -> str:
        if self.held == "none":
            return "on a random split, the papers' protocol"
        if self.held == "blocks":
            return "with contiguous blocks held out"
        return f"with each {self.held} held out"

    def notes(self) -> list[str]:
        notes = []
        if self.held == "none":
            notes.append(
                "A random split puts the same authors and works on both sides, so the figure may measure those "
                "and not the label. Leave out --hold-out for one that holds for new texts."
            )
        elif self.held not in ("passage", "blocks"):
            notes.append(
                f"Each {self.held} was held out whole, so the figure is what to expect for a new {self.held}. "
                "`--hold-out none` gives the papers' protocol."
            )
        if self.one_author:
            notes.append(
                f"All by a single author: {listing(self.one_author)}. For such a class the figure shows that this "
                "author can be recognised, and not that the class can."
            )
        if self.blocked:
            notes.append(
                f"With a single work, and so split into contiguous blocks: {listing(self.blocked)}. Their figures "
                "show that this book can be recognised. They cannot show whether that is due to its class, its "
                "subject or its edition, nor that another book of the class would be."
            )
        return notes


def _key(*columns: str | pl.Expr) -> pl.Expr:
    parts = [
        (pl.col(each) if isinstance(each, str) else each).cast(pl.String).fill_null("") for each in columns
    ]
    return pl.concat_str(parts, separator="\x1f")


def _is_constant(samples: pl.DataFrame, within: str) -> bool:
    known = samples.drop_nulls(within)
    return len(known) > 0 and known.group_by(within).agg(pl.col("label").n_unique())["label"].max() == 1


def _smallest_units(samples: pl.DataFrame) -> pl.Series:
    """A document, with its passage's other witnesses; but a book that is one document is its samples."""
    whole_book = pl.col("document_id").n_unique().over("work", "witness") == 1
    parallel = pl.col("passage").is_not_null() & (pl.col("witness").n_unique().over("work", "passage") > 1)
    block = pl.col("sample") * FOLDS // pl.len().over("document_id")
    return samples.select(
        pl.when(
            whole_book & (pl.col("witness").n_unique().over("work") > 1) & (pl.len().over("document_id") > 1)
        )
        .then(_key("work", block))  # the same block of each witness
        .when(parallel)
        .then(_key("work", "passage"))
        .when(whole_book)
        .then(_key("document_id", "sample"))
        .otherwise(_key("document_id"))
    ).to_series()


def protocol(samples: pl.DataFrame, label: str, hold_out: str | None) -> Protocol:
    """By default authors are held out if the label is constant within them, or else works."""
    samples = samples.with_columns(unit=_smallest_units(samples))
    if hold_out == "none":
        return Protocol(samples["unit"].to_numpy(), "none", [])
    if hold_out is None:
        if label != "author" and _is_constant(samples, "author"):
            hold_out = "author"
        elif _is_constant(samples, "work"):
            hold_out = "work"
        else:
            return Protocol(samples["unit"].to_numpy(), "passage", [])
        samples = samples.with_columns(held=hold_out)
    elif samples["held"].is_null().all():
        raise ChatDbError(f"'{hold_out}' cannot be held out: it is empty in all these documents.")

    def alone(column: pl.Expr) -> pl.Expr:
        return column.n_unique().over("label") == 1

    group = pl.when(pl.col("held").is_null()).then(_key(pl.lit("work"), "work")).otherwise(_key("held"))
    samples = samples.with_columns(group=group, order=pl.int_range(pl.len()))
    rank = pl.col("first").rank("dense").over("label") - 1
    samples = samples.with_columns(first=pl.col("order").min().over("unit")).with_columns(
        block=rank * FOLDS // pl.col("unit").n_unique().over("label"),
        one_group=alone(pl.col("group")),
        one_work=alone(pl.col("group")) & alone(pl.col("work")),
    )
    groups = samples.select(
        pl.when("one_work")
        .then(_key("label", "block", pl.lit("")))
        .when("one_group")
        .then(_key("work", pl.lit("")))
        .otherwise("group")
    ).to_series()
    held = "blocks" if samples["one_work"].all() else "work" if samples["one_group"].all() else hold_out

    def classes(condition: pl.Expr) -> list[str]:
        return samples.filter(condition)["label"].unique().sort().to_list()

    by_one = (
        alone(pl.col("author")) & pl.col("author").is_not_null() & pl.lit(label not in ("author", "work"))
    )
    lesser = (
        [] if held == "blocks" else classes(pl.col("one_work" if samples["one_group"].all() else "one_group"))
    )
    return Protocol(groups.to_numpy(), held, classes(pl.col("one_work")), classes(by_one), lesser)
