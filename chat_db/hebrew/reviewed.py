"""The forms whose stem is listed, so that the model need not guess it."""

from functools import cache

import polars as pl

from chat_db.hebrew import wordlists
from chat_db.hebrew.affixes import CLITICS, splits
from chat_db.hebrew.letters import medial

_UNMISTAKABLE = 5  # letters; a shorter form may be the end of another word by chance


@cache
def listed_forms() -> pl.DataFrame:
    """One row per listed `word`, with its `clitics` and `stem`, which is empty if it has none.

    A name is its own stem, unless it is also a reviewed form.
    """
    entries = {name: ("", medial(name)) for name in wordlists.words("names") if name.isalpha()}
    for line in wordlists.lines("reviewed_forms"):
        stem, *forms = line.split()
        for form in forms:
            clitics, _, base = form.rpartition(".")
            entries[clitics + base] = (clitics, stem.strip("-"))
    rows = [(word, *entry) for word, entry in entries.items()]
    return pl.DataFrame(rows, schema=["word", "clitics", "stem"], orient="row")


def look_up_stems(guessed: pl.DataFrame) -> pl.DataFrame:
    """The `word`, `clitics` and `stem` of the words that are a listed form, bare or behind particles.

    The longest form wins. Particles count if the model guessed them too, or if they are a lone ו, or if
    the form is long and they cannot be the start of a verb (as מ and ה are in משלמים and הקדשים).
    """
    before = pl.col("clitics")
    long = (pl.col("base").str.len_chars() >= _UNMISTAKABLE) & ~before.str.contains("[אק]|[מה]$")
    safe = before.is_in(["", "ו"]) | pl.col("guessed").str.starts_with(before) | long
    listed = listed_forms().select("stem", base="word", own="clitics")
    return (
        splits(guessed["word"])
        .join(listed, on="base", maintain_order="left")
        .join(guessed.select("word", guessed="clitics"), on="word", maintain_order="left")
        .filter(safe)
        .select("word", before + pl.col("own"), "stem")
        .filter(before.is_in(CLITICS))
        .unique("word", keep="first")
    )
