"""Chosen tokens of the warehouse, as frames of unit, document_id and position in reading order."""

import polars as pl
import xxhash

from chat_db.learners.alignment.finder import find
from chat_db.studies.authorship.quotations import Quotations
from chat_db.studies.authorship.style.counts import Text
from chat_db.studies.core.corpus import SPANS, Corpus, id_list
from chat_db.studies.core.running import Running, both_ways

PLACE = ["document_id", "position"]
COPY_SHARE = 2 / 3
SHARED_WORDS = 20  # of a parallel; a shorter one is as likely an author's own phrase, or a stray quotation
AROUND = 100  # words


def of_spans(runs: pl.DataFrame, first: str = "first_position") -> pl.DataFrame:
    every = runs.with_columns(position=pl.int_ranges(first, pl.col("last_position") + 1, dtype=pl.Int32))
    return every.select(pl.col("^.*unit$"), *PLACE).explode("position", empty_as_null=False)


def as_spans(tokens: pl.DataFrame) -> pl.DataFrame:
    """Joined wherever they follow each other."""
    breaks = (pl.col("position").diff() != 1) | (pl.struct("unit", "document_id").rle_id().diff() != 0)
    ends = {"first_position": pl.col("position").min(), "last_position": pl.col("position").max()}
    runs = tokens.group_by(span=breaks.fill_null(True).cum_sum(), maintain_order=True)
    return runs.agg(pl.col("unit", "document_id").first(), **ends).drop("span")


def hashes(words: pl.Series) -> pl.Series:
    """The same on every machine."""
    return pl.Series("hash", [xxhash.xxh3_64_intdigest(each.encode()) for each in words], pl.UInt64)


def hashed_words(corpus: Corpus, texts: pl.DataFrame) -> pl.DataFrame:
    """The words of some spans in reading order, each with its `hash`."""
    query = f"""
        select unit, words.document_id, position, part, word
        from words inner join store.listed_spans({SPANS}) as chosen
            on words.document_id = chosen.document_id and position between first_position and last_position
        where list_contains({id_list(texts)}, words.document_id)
    """
    words = corpus.query(query, texts)
    distinct = words.select(pl.col("word").unique())
    words = (
        words.join(distinct.with_columns(hashes(distinct["word"])), "word")
        .drop("word")
        .sort("position", "part")
    )
    order = texts.select("unit", "document_id").unique(maintain_order=True)
    return order.join(words, ["unit", "document_id"], maintain_order="left_right")


def unquoted(
    corpus: Corpus, texts: pl.DataFrame, quotations: Quotations, scraps: bool = True
) -> pl.DataFrame:
    """The tokens that are no quotation. A text that is mostly one is a source itself, and stays whole.

    Scraps are what is left inside a long quotation, where its wording differs from the source's.
    """
    words = hashed_words(corpus, texts)
    words = words.with_columns(quoted=quotations.quoted(words["hash"].to_numpy()))
    is_quoted = pl.col("quoted")
    if not scraps:
        around = is_quoted.cast(pl.Float32).rolling_mean(AROUND, min_samples=1, center=True).over("unit")
        is_quoted |= around >= COPY_SHARE
    quoted = words.filter(is_quoted & (pl.col("quoted").mean().over("unit") < COPY_SHARE))
    return of_spans(texts).join(quoted, on=PLACE, how="anti", maintain_order="left")


def elsewhere(corpus: Corpus, tokens: pl.DataFrame) -> pl.DataFrame:
    """Each token that lies in a parallel with another unit, with that `other_unit`."""
    running = Running.of(corpus, as_spans(tokens))
    found = running.places(find(running.text, min_words=SHARED_WORDS), "unit")
    return of_spans(both_ways(found), "position").unique()


def counted(
    corpus: Corpus, tokens: pl.DataFrame, units: list[int], families: list[str], size: int, name: str | None
) -> tuple[list[Text], pl.DataFrame]:
    """A text for each unit, and the features of their columns."""
    matrix = corpus.matrix(as_spans(tokens), families, size, name)
    everything = Text(matrix.frequencies, matrix.samples["length"].to_numpy())
    runs = matrix.samples.with_row_index().group_by("document_id").agg(pl.col("index").min(), pl.len())
    rows = {unit: slice(first, first + count) for unit, first, count in runs.iter_rows()}
    return [everything[rows.get(unit, slice(0))] for unit in units], matrix.features
