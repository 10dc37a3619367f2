"""A word's particles, affixes and root."""

import polars as pl


def parse(words: pl.Series) -> pl.DataFrame:
    """One row per word, in order: `word`, `clitics`, `prefix`, `suffix`, `stem`."""
    word = pl.col("word")
    core = word.str.replace("^ו(...)", "$1").str.replace("(...)(ים|ות|ין)$", "$1")
    return words.to_frame("word").with_columns(
        clitics=word.str.extract("^(ו)...").fill_null(""),
        prefix=word.str.extract("^(ו)...") + "-",
        suffix="-" + word.str.extract("...(ים|ות|ין)$"),
        stem=core.str.replace_many(list("ךםןףץ"), list("כמנפצ")),
    )
