"""The forms whose stem is listed, so that the model need not guess it."""

from functools import cache

import polars as pl

from chat_db.hebrew import wordlists
from chat_db.hebrew.affixes import CLITICS, splits
from chat_db.hebrew.letters import medial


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

    The longest form wins. A form may end another word by chance, as תולין does בתולין, so particles count
    only if the model guessed them too. But ו opens hardly any root, and a guessed ד holds before a form's own.
    """
    before, guess = pl.col("clitics"), pl.col("guessed")
    safe = (
        before.is_in(["", "ו"])
        | guess.str.starts_with(before + pl.col("own"))
        | (before.is_in(["ד", "וד"]) & guess.str.starts_with(before))
    )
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
