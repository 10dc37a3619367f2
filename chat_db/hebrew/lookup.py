"""Finding a listed word behind the particles that cling to it."""

import polars as pl

from chat_db.hebrew.affixes import splits

_UNMISTAKABLE = 5  # letters; a shorter word may be the end of another by chance, as בת is of שבת


def look_up(parsed: pl.DataFrame, entries: dict[str, str], trusted: pl.Expr | bool = False) -> pl.DataFrame:
    """The `word`, `clitics`, `base` and `value` of the parsed words that are an entry, bare or behind particles.

    The longest entry wins. A short one counts only behind the particles that the parse found,
    unless it is an abbreviation or the match is trusted.
    """
    table = pl.DataFrame(
        {"base": list(entries), "value": list(entries.values())},
        schema={"base": pl.String, "value": pl.String},
    )
    clitics, base = pl.col("clitics"), pl.col("base")
    sure = (base.str.len_chars() >= _UNMISTAKABLE) | base.str.contains("[\"']") | trusted
    sure &= ~clitics.str.contains("[אק]")  # these two are rare as particles, and open many words
    return (
        splits(parsed["word"])
        .join(table, on="base", maintain_order="left")
        .join(parsed.select("word", found="clitics"), on="word", maintain_order="left")
        .filter((clitics == "") | pl.col("found").str.starts_with(clitics) | sure)
        .unique("word", keep="first")
        .select("word", "clitics", "base", "value")
    )
