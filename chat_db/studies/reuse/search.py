"""The parallels of some works, as rows of `parallels` and of `shared_words`."""

import numpy as np
import polars as pl

from chat_db.learners.alignment.finder import Parallels, find
from chat_db.studies.core.corpus import Corpus, lengths, spans
from chat_db.studies.core.running import Running, both_ways
from chat_db.studies.core.synopses import DIRECT, FORMULA, QUOTATION
from chat_db.studies.reuse import kinds
from chat_db.studies.reuse.ranks import Rank


def _elsewhere(found: Parallels, words: int) -> np.ndarray:
    firsts, lasts = (
        np.bincount(each.ravel(), minlength=words + 1) for each in (found.boxes[0], found.boxes[1] + 1)
    )
    return (firsts - lasts).cumsum()[found.boxes.sum(axis=0) // 2].max(axis=0) - 1


def parallels(
    corpus: Corpus, documents: pl.DataFrame, min_words: int, of: str | None = None, within: bool = False
) -> pl.DataFrame:
    """Those of one work, or of all, in their order. The documents have a `rank`, and are `compared` or only sources."""
    ordered = documents.sort(pl.col("work").ne_missing(of), "rank", "work", maintain_order=True)
    before = (pl.col("length").cum_sum() - pl.col("length")).over("work")
    names = pl.col("work", "passage").cast(pl.Categorical)  # a quarter of the room, in millions of rows
    running = Running.of(corpus, spans(ordered.with_columns(names, before=before.cast(pl.Int32)), "work"))
    indexed = int(running.text.bounds[len(running.spans.filter(work=of))]) if of else None
    with corpus.progress.task("Looking for parallels", len(running.entries)) as advance:
        found = find(running.text, indexed, within, min_words, advance)
    with corpus.progress.task("Setting quotations and formulas apart", 0):
        told = kinds.of(running, found).with_columns(elsewhere=_elsewhere(found, len(running.entries)))
    sides = running.text.spans[found.boxes[0]]
    works, witnesses = (
        running.spans[each].cast(pl.String).rank("dense").fill_null(0).to_numpy()[sides]
        for each in ("work", "witness")
    )
    is_one_text = (works[0] == works[1]) & (
        witnesses[0] != witnesses[1]
    )  # under other labels, and no repetition
    compared = running.spans["compared"].to_numpy()[sides].all(axis=0) & ~is_one_text
    kind = told["kind"].to_physical().to_numpy()
    order = np.lexsort([*found.boxes[0, ::-1], -found.words, kind])
    order = order[compared[order]]
    rows = running.places(found[order], "work", "passage", "before").hstack(told[order])
    numbers = {
        f"{side}word_number": pl.col(f"{side}before") + pl.col(f"{side}position") for side in ("", "other_")
    }
    return rows.with_columns(**numbers).drop("before", "other_before").with_row_index("parallel", 1)


def ranked(documents: pl.DataFrame, ranks: dict[str, Rank], compared: bool = True) -> pl.DataFrame:
    rank = pl.Series([ranks[work] for work in documents["work"]], dtype=pl.Int8)
    return documents.with_columns(rank=rank, compared=compared)


def shared_words(rows: pl.DataFrame, documents: pl.DataFrame) -> pl.DataFrame:
    sizes = lengths(documents)
    slim = {}
    for side in ("", "other_"):
        first = pl.col(f"{side}word_number").cast(pl.Int32)
        slim[f"{side}work"] = pl.col(f"{side}work").cast(pl.Enum(list(sizes)))
        slim[f"{side}first"] = first
        slim[f"{side}end"] = first + pl.col(f"{side}last_position") - pl.col(f"{side}position") + 1
    both = both_ways(rows.select("kind", **slim))
    pair, work = ["work", "other_work"], pl.col("work").cast(pl.String)
    direct = both.filter(kind=DIRECT).select(*pair, "first", "end").sort(*pair, "first")
    # With each pair's words counted from far beyond the last pair's, one running maximum serves all.
    far = pl.struct(pair).rle_id().cast(pl.Int64) * 2**32
    reached = pl.max_horizontal(far + pl.col("first"), (far + pl.col("end")).cum_max().shift())
    new = (far + pl.col("end") - reached).clip(0)
    words = direct.select(*pair, words=new).group_by(pair).sum()
    names = {"parallels": DIRECT, "quotations": QUOTATION, "formulas": FORMULA}
    twice = 1 + (pl.col("work") == pl.col("other_work")).cast(pl.UInt32)
    return (
        both.group_by(pair)
        .agg(**{name: (pl.col("kind") == kind).sum() for name, kind in names.items()})
        .join(words, pair, "left")
        .with_columns(
            pl.col(list(names)) // twice,
            pl.col("words").fill_null(0),
            length=work.replace_strict(sizes, return_dtype=pl.Int64),
        )
        .with_columns(pl.col(pair).cast(pl.String), share=pl.col("words") / pl.col("length"))
        .sort(-pl.col("words"), *pair)
    )
