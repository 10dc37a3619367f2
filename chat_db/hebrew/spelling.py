"""One spelling for each word."""

import polars as pl

from chat_db.hebrew import wordlists
from chat_db.hebrew.lookup import look_up


def unify(parsed: pl.DataFrame, corrections: dict[str, str]) -> pl.DataFrame:
    """The `spelling` and `word` of those parsed words that are usually spelled otherwise."""
    entries = dict(entry.split("=") for entry in wordlists.words("spellings")) | corrections
    return (
        look_up(parsed, entries)
        .select(spelling="word", word=pl.col("clitics") + pl.col("value"))
        .filter(pl.col("spelling") != pl.col("word"))
    )
