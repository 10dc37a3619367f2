"""One spelling for each word: full and defective, pointed and plain."""

import re
from itertools import product

import polars as pl

from chat_db.hebrew import wordlists
from chat_db.hebrew.lookup import look_up


def listed_spellings() -> dict[str, str]:
    """Each listed spelling and its word. A listed spelling overrules another's inflection."""
    inflected: dict[str, str] = {}
    listed: dict[str, str] = {}
    for entry in wordlists.words("spellings"):
        for spelling, word in _pairs(entry):
            inflected.update(zip(wordlists.inflections(spelling), wordlists.inflections(word), strict=True))
            listed[spelling.removesuffix("+")] = word.removesuffix("+")
    return inflected | listed


def _pairs(entry: str) -> list[tuple[str, str]]:
    written, _, word = entry.partition("=")
    pieces = re.split("[()]", written)  # every second piece may be left out
    choices = [(piece, "") if index % 2 else (piece,) for index, piece in enumerate(pieces)]
    return [("".join(chosen), word or "".join(pieces)) for chosen in product(*choices)]


def unify(parsed: pl.DataFrame, corrections: dict[str, str]) -> pl.DataFrame:
    """The `spelling` and `word` of those parsed words that are usually spelled otherwise."""
    listed = listed_spellings()
    followed = {spelling: corrections.get(word, word) for spelling, word in listed.items()}
    entries = followed | {word: word for word in corrections.values()} | corrections
    return (
        look_up(parsed, entries)
        .select(spelling="word", word=pl.col("clitics") + pl.col("value"))
        .filter(pl.col("spelling") != pl.col("word"))
    )
