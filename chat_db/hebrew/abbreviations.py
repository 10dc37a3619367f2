"""Abbreviations written out, also behind particles."""

import polars as pl

from chat_db.hebrew import wordlists
from chat_db.hebrew.affixes import splits

_CONJUNCTIONS = ["ו", "ש", "ד", "וש", "וד"]
_NUMERAL = "^ת{0,2}[קרש]?(?:[יכלמנסעפצ]?[א-ט]?|ט[וז])$"


def listed(corrections: dict[str, str]) -> dict[str, str]:
    entries = (
        entry.strip(" *").partition(" ")
        for line in wordlists.lines("abbreviations")
        for entry in line.split("|")
    )
    return {short: expansion for short, _, expansion in entries if expansion} | corrections


def expand(forms: pl.Series, corrections: dict[str, str]) -> pl.DataFrame:
    """The `form` and `expansion` of those forms that are known abbreviations."""
    entries: dict[str, tuple[str, bool]] = {}
    for line in wordlists.lines("abbreviations"):
        for entry in line.split("|"):
            marked, _, expansion = entry.strip().partition(" ")
            short = marked.removeprefix("*")
            entries[short] = (expansion or short, short != marked)
    entries |= {short: (expansion, True) for short, expansion in corrections.items()}
    table = pl.DataFrame(
        [(short, *entry) for short, entry in entries.items()],
        schema={"base": pl.String, "expansion": pl.String, "any_particle": pl.Boolean},
        orient="row",
    )
    clitics, form = pl.col("clitics"), pl.col("word")
    numeral = form.str.replace_all("[\"']", "").str.contains(_NUMERAL) & form.str.contains('"')
    fits = clitics.is_in(_CONJUNCTIONS) | (pl.col("any_particle") & ~clitics.str.ends_with("א"))
    return (
        splits(forms.filter(forms.str.contains("[\"']") | forms.is_in(list(corrections))))
        .join(table, on="base", maintain_order="left")
        .filter((clitics == "") | (fits & ~numeral))
        .unique("word", keep="first")
        .filter(pl.col("base") != pl.col("expansion"))
        .select(form=form, expansion=clitics + pl.col("expansion"))
    )
