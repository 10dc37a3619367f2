"""What the model sees of a token: its prefix and its neighbours within its document, as stable hashes."""

import zlib
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from chat_db.hebrew import abbreviations

Hashes = NDArray[np.uint32]
Indexes = NDArray[np.integer]

WINDOW = 14  # tokens on each side that tell the subject and the language
_MIXER = np.uint32(0x9E3779B1)
# Each feature joins traits of the tokens at some distances.
_NEAR: list[list[tuple[str, int]]] = [
    [("prefix", 0)],
    *([("word", step)] for step in (-3, -2, -1, 1, 2, 3)),
    *([(trait, step)] for trait in ("skeleton", "opening", "ending") for step in (-1, 1)),
    *([("shape", step)] for step in (-2, -1, 1, 2)),
    [("word", -2), ("word", -1)],
    [("word", -1), ("word", 1)],
    [("word", 1), ("word", 2)],
    [("opening", 1), ("shape", 1)],
    [("prefix", 0), ("opening", 1)],
    [("prefix", 0), ("word", -1)],
    [("prefix", 0), ("word", 1)],
]
NEAR = len(_NEAR) + 1  # so many features come before those of the window
TRAITS = ("word", "skeleton", "opening", "ending", "shape")


@dataclass(frozen=True)
class Text:
    """Documents one after another."""

    codes: Indexes  # each token's form, as a row of the traits
    editorial: NDArray[np.bool_]
    bounds: Indexes  # where each document begins, and where the last one ends


def hashed(values: pl.Series) -> Hashes:
    """The same on every machine and in every version of every library."""
    return np.fromiter(map(zlib.crc32, values.cast(pl.Binary).to_list()), np.uint32, len(values))


def hashed_few(values: pl.Series) -> Hashes:
    """The same, and faster where few values differ."""
    distinct = values.unique()
    return values.replace_strict(distinct, pl.Series(hashed(distinct)), return_dtype=pl.UInt32).to_numpy()


def traits(forms: pl.Series, listed: pl.DataFrame) -> Hashes:
    """One row for each of TRAITS, one column for each form. A `listed` form counts as its `expansion`."""
    form, word = pl.col("form"), pl.col("word")
    described = (
        forms.to_frame("form")
        .join(listed, on="form", how="left", maintain_order="left")
        .with_columns(word=pl.coalesce("expansion", "form"))
        .select(
            "word",
            skeleton=word.str.replace("^ו?[שד]?[הבלכ]?(...)", "$1").str.replace_all("[וי]", ""),
            opening=word.str.head(1),
            ending=word.str.tail(2),
            shape=pl.when(~word.str.contains(abbreviations.MARKED))
            .then(pl.lit("plain"))
            .when(abbreviations.is_numeral(form))
            .then(pl.lit("number"))
            .otherwise(word.str.extract("([\"'])")),
        )
    )
    return np.stack([(hashed if name in TRAITS[:2] else hashed_few)(described[name]) for name in TRAITS])


def _mixed(one: Hashes, other: Hashes | int) -> Hashes:
    mixed = (one ^ other) * _MIXER
    return mixed ^ (mixed >> 15)


def features(text: Text, known: Hashes, places: Indexes, subjects: Hashes, prefixes: Hashes) -> Hashes:
    """One row per feature, one column per token at `places`, whose abbreviations and prefixes come hashed."""
    document = np.searchsorted(text.bounds, places, side="right")
    steps = np.arange(-WINDOW, WINDOW + 1)
    around = places + steps[:, None]
    inside = (around >= text.bounds[document - 1]) & (around < text.bounds[document])
    codes = text.codes.take(around, mode="clip")

    def trait(name: str, rows: int | Indexes) -> Hashes:
        if name == "prefix":
            return prefixes
        return known[TRAITS.index(name)].take(codes[rows]) * inside[rows]

    near = []
    for number, parts in enumerate(_NEAR, 2):
        feature = _mixed(subjects, number)
        for name, step in parts:
            feature = _mixed(feature, trait(name, WINDOW + step))
        near.append(feature)
    near.append(_mixed(_mixed(subjects, 1), text.editorial[places].astype(np.uint32)))
    others = np.flatnonzero(steps)
    window = _mixed(_mixed(subjects, 0), trait("skeleton", others)) * inside[others]
    return np.concatenate([np.stack(near), window])
