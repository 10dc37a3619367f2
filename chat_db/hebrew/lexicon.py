"""From a form to its words, stem, affixes and kind: the shipped lists, the model and the corrections."""

from functools import cached_property
from pathlib import Path
from typing import TypeVar

import polars as pl

from chat_db import digests
from chat_db.hebrew import abbreviations, affixes, kinds, morphology, spelling
from chat_db.hebrew.corrections import Corrections, read_corrections

Said = TypeVar("Said")


class Lexicon:
    """Everything that is known of a form without its context."""

    def __init__(self, corrections: Corrections) -> None:
        self.corrections = corrections

    @classmethod
    def load(cls, folder: Path | None = None) -> "Lexicon":
        """The shipped lexicon, with the corrections that lie in a warehouse folder."""
        return cls(read_corrections(folder) if folder else Corrections())

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the corrections, the lists, the weights or the rules do.

        It has three parts: of what the reading of abbreviations in context depends on, of what the analysis of a
        form does, and of the corrections for single places.
        """
        said, code = self.corrections, digests.of_code("hebrew")
        tables = [sorted(each.items()) for each in vars(said).values() if isinstance(each, dict)]
        parts = [(code, sorted(said.abbreviations.items())), (code, tables), said.overrules]
        return "-".join(digests.of_text(repr(each)) for each in parts)

    def affixes(self) -> pl.DataFrame:
        """One row per affix that is counted: `feature`, `kind`, `letters`, `language`."""
        return affixes.inventory()

    def analyse(self, forms: pl.Series) -> pl.DataFrame:
        """One row per word of each distinct form: form, part, word, stem, prefix, suffix, kind.

        An abbreviation may have several words. The stem is the form's; the affixes and the kind are
        the word's, so that an abbreviation and its spelled-out twin agree.
        """
        plain = forms.cast(pl.String).to_frame("form").with_columns(read_as=pl.lit(None, pl.String))
        return self.analyse_as(plain).drop("read_as")

    def readings(self, forms: pl.Series) -> pl.DataFrame:
        """One row per word of each reading that an ambiguous form may have: form, reading, part, word."""
        candidates = abbreviations.candidates(forms, self.corrections.abbreviations)
        if candidates.is_empty():
            return candidates.select("form", "reading", part=pl.col("reading"), word=pl.col("expansion"))
        words = self.analyse_as(candidates.rename({"expansion": "read_as"}))
        return words.select("form", "reading", "part", "word")

    def analyse_as(self, forms: pl.DataFrame) -> pl.DataFrame:
        """As `analyse`, for rows of a `form` and the words that it is `read_as`. Further columns are kept.

        A form that is read as null has its usual reading, and one that is read as itself stays as written.
        """
        parts = self._spelled_out(forms)
        parsed = morphology.parse(parts["spelling"].unique())
        respelled = spelling.unify(parsed, self.corrections.spellings)
        unseen = respelled.select("word").unique().join(parsed, on="word", how="anti")
        words = self._described(pl.concat([parsed, morphology.parse(unseen["word"])]))
        form, stems = pl.col("form"), self._by_word(self.corrections.stems)
        found = pl.when(pl.col("kind") != "function").then("stem")
        stem = _corrected(form, stems, pl.when(~pl.col("expanded")).then(_corrected("word", stems, found)))
        return (
            parts.join(respelled, on="spelling", how="left", maintain_order="left")
            .with_columns(word=pl.coalesce("word", "spelling"))
            .join(words, on="word", how="left", maintain_order="left")
            .select(*forms.columns, "part", "word", stem.alias("stem"), "prefix", "suffix", "kind")
        )

    def _spelled_out(self, forms: pl.DataFrame) -> pl.DataFrame:
        expansions = abbreviations.expand(forms["form"], self.corrections.abbreviations)
        reading = pl.coalesce("read_as", "expansion", "form")
        spelled = reading.str.split(" ")
        return (
            forms.join(expansions, on="form", how="left", maintain_order="left")
            .select(
                *forms.columns,
                spelling=spelled,
                part=pl.int_ranges(1, spelled.list.len() + 1, dtype=pl.Int8),
                expanded=reading != pl.col("form"),
            )
            .explode("spelling", "part")
        )

    def _by_word(self, entries: dict[str, Said]) -> dict[str, Said]:
        """Corrections under the words as they are unified, however the scholar spelled them."""
        if not entries:
            return entries
        parsed = morphology.parse(pl.Series(list(entries)))
        respelled = spelling.unify(parsed, self.corrections.spellings).sort("spelling")
        return {word: entries[written] for written, word in respelled.iter_rows()} | entries

    def _described(self, parsed: pl.DataFrame) -> pl.DataFrame:
        exceptions = self._by_word(self.corrections.affix_exceptions)
        return kinds.classify(parsed, self._by_word(self.corrections.content_words)).with_columns(
            prefix=_corrected("word", {word: both[0] for word, both in exceptions.items()}, pl.col("prefix")),
            suffix=_corrected("word", {word: both[1] for word, both in exceptions.items()}, pl.col("suffix")),
        )


def _corrected(key: pl.Expr | str, corrections: dict[str, str | None], otherwise: pl.Expr) -> pl.Expr:
    if not corrections:
        return otherwise
    column = pl.col(key) if isinstance(key, str) else key
    said = column.replace_strict(corrections, default=None, return_dtype=pl.String)
    return pl.when(column.is_in(list(corrections))).then(said).otherwise(otherwise)
