"""Collates the placed tokens section by section, into a row for each place and witness."""

import numpy as np
import polars as pl

from chat_db.learners.alignment import stemma
from chat_db.learners.alignment.collation import LOST, TRANSPOSITION, UNKNOWN, Copy, collate
from chat_db.studies.collate.placing import Placing
from chat_db.studies.core import copies
from chat_db.studies.core.corpus import Corpus


def placed(tokens: pl.DataFrame, placing: Placing) -> pl.DataFrame:
    """Those that were placed, with their `section` in reading order, and the `row` of their witness."""
    return (
        tokens.with_columns(
            section=placing.sections,
            lost_before=pl.col("lost_before") | pl.Series(placing.breaks),
            lost_after=pl.col("lost_after") | pl.Series(np.roll(placing.breaks, -1)),
        )
        .filter(pl.col("section") >= 0)
        .with_columns(
            passage=pl.lit(pl.Series(placing.passages, dtype=pl.String)).gather("section"),
            section=pl.lit(pl.Series(np.argsort(placing.order))).gather("section"),
            row=pl.col("witness").rle_id(),
        )
    )


def collated(corpus: Corpus, tokens: pl.DataFrame) -> pl.DataFrame:
    ends = pl.int_range(pl.len())
    pieces = (
        tokens.with_row_index("token")
        .group_by("section", "row", maintain_order=True)
        .agg(
            "token",
            pl.first("is_fragment"),
            losses=ends.filter("lost_before").append(ends.filter("lost_after") + 1),
        )
    )
    every, had = copies.as_tokens(tokens), set(pieces.select("section", "row").rows())
    parts, places = [], 0
    with corpus.progress.task("Collating", len(tokens)) as advance:
        for (section,), own in pieces.sort("section", "row").group_by("section", maintain_order=True):
            given, numbers = [], []
            for _, row, members, is_fragment, losses in own.rows():
                opens = [end for end, way in ((0, -1), (len(members), 1)) if (section + way, row) not in had]
                losses = sorted({*losses, *opens * is_fragment})
                given.append(
                    Copy(tuple(every[each] for each in members), tuple(losses), tuple(opens), is_fragment)
                )
                numbers.append(np.array([*members, -1]))
                advance(len(members))
            table = collate(given)
            place, copy = np.nonzero(table.variants.T != LOST)
            token = np.array([each[words] for each, words in zip(numbers, table.words, strict=True)])
            columns = {
                "token": token[copy, place],
                "variant": table.variants[copy, place],
                "place": place + places + 1,
            }
            differences = pl.Series("difference", table.differences[copy, place].tolist(), pl.String)
            parts.append(own.select("section", "row")[copy].with_columns(differences, **columns))
            places += table.words.shape[1]
    rows = pl.concat(parts).with_columns(pl.col("variant").replace(UNKNOWN, None))
    labels = tokens.select("section", "row", "passage", "witness", "is_fragment").unique()
    readings = tokens.select(
        pl.col("document_id", "position", "form").gather(rows["token"].replace(-1, None))
    )
    return (
        rows.hstack(readings.rename({"form": "reading"}))
        .join(labels, ["section", "row"], maintain_order="left")
        .drop("section", "token")
    )


def tallies(rows: pl.DataFrame, count: int) -> np.ndarray:
    cells = rows.select(
        pl.col("variant").fill_null(UNKNOWN),
        pl.col("reading").is_not_null(),
        pl.col("difference").eq_missing(TRANSPOSITION),
    )
    tables = [np.zeros((count, rows["place"][-1]), kind) for kind in (np.int16, bool, bool)]
    for table, column in zip(tables, cells, strict=True):
        table[rows["row"], rows["place"] - 1] = column
    return stemma.tallies(*tables)
