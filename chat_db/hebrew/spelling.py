"""One spelling for each word: full and defective, pointed and plain."""

import re
from functools import cache
from itertools import product

import polars as pl

from chat_db.hebrew import wordlists
from chat_db.hebrew.lookup import look_up


@cache
def listed_spellings() -> tuple[dict[str, str], set[str]]:
    """Each listed spelling with its word, and those that are verbs. An entry overrules an inflection."""
    verbs: set[str] = set()
    inflected: dict[str, str] = {}
    listed: dict[str, str] = {}
    for entry in wordlists.words("spellings"):
        for spelling, word in _pairs(entry.removesuffix("!")):
            forms = wordlists.inflections(spelling)
            inflected.update(zip(forms, wordlists.inflections(word), strict=True))
            verbs.update(forms if entry.endswith("!") else ())
            listed[spelling.removesuffix("+")] = word.removesuffix("+")
    both = inflected | listed
    return {spelling: both.get(word, word) for spelling, word in both.items()}, verbs


def _pairs(entry: str) -> list[tuple[str, str]]:
    written, _, word = entry.partition("=")
    pieces = re.split("[()]", written)  # every second piece may be left out
    choices = [(piece, "") if index % 2 else (piece,) for index, piece in enumerate(pieces)]
    return [("".join(chosen), word or "".join(pieces)) for chosen in product(*choices)]


def listed(corrections: dict[str, str]) -> dict[str, str]:
    """Each spelling with its word, once the scholar's corrections are made."""
    followed = {spelling: corrections.get(word, word) for spelling, word in listed_spellings()[0].items()}
    return followed | {word: word for word in corrections.values()} | corrections


def unify(parsed: pl.DataFrame, corrections: dict[str, str]) -> pl.DataFrame:
    """The `spelling` and `word` of those parsed words that are usually spelled otherwise."""
    _, verbs = listed_spellings()
    return (
        look_up(parsed, listed(corrections))
        .filter(
            ~(pl.col("base").is_in(verbs - set(corrections)) & pl.col("clitics").str.contains("[בכלמה]$"))
        )
        .select(spelling="word", word=pl.col("clitics") + pl.col("value"))
        .filter(pl.col("spelling") != pl.col("word"))
    )
