"""The dictionaries that the root finder learns from."""

import zlib
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from chat_db.errors import ChatDbError

TABLES = {
    "bible_words": (
        "form",
        "language",
        "prefixes",
        "base",
        "lemma",
        "pos",
        "count",
        "root_norm",
        "root_fits",
    ),
    "jastrow_words": ("form", "language", "lemma", "pos", "count", "root_norm"),
    "jastrow_headwords": ("form", "language", "lemma", "pos"),
}


@dataclass(frozen=True)
class Sources:
    bible_words: pl.DataFrame
    jastrow_words: pl.DataFrame
    jastrow_headwords: pl.DataFrame

    @classmethod
    def read(cls, folder: Path) -> "Sources":
        return cls(**{name: read_tsv(folder / f"{name}.tsv", columns) for name, columns in TABLES.items()})

    def hold_out(self, fold: int, folds: int = 10) -> tuple["Sources", pl.DataFrame]:
        """The sources without one fold of Jastrow's Aramaic lemmas, and the forms of those lemmas."""
        aramaic = self.jastrow_words.filter(language="arc")
        lemmas = [each for each in aramaic["lemma"].unique() if zlib.crc32(each.encode()) % folds == fold]
        held = pl.col("lemma").is_in(lemmas) & pl.col("language").ne_missing("he")
        rest = Sources(*(table.filter(~held.fill_null(False)) for table in vars(self).values()))
        return rest, aramaic.filter(held)


def read_tsv(path: Path, columns: tuple[str, ...]) -> pl.DataFrame:
    """Some columns of a table without quoting, for the rows whose form is one plain word."""
    try:
        table = pl.read_csv(path, separator="\t", quote_char=None, infer_schema=False).select(columns)
    except (OSError, pl.exceptions.PolarsError) as problem:
        raise ChatDbError(
            f"{path} cannot be read ({str(problem).splitlines()[0]}). "
            f"Training needs it as a tab-separated table with the columns {', '.join(columns)}."
        ) from None
    return table.filter(pl.col("form").str.contains("^[א-ת]{2,12}$"))
