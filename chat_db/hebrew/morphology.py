"""A word's particles, affixes and root, from its best reading."""

import numpy as np
import polars as pl

from chat_db.hebrew.affixes import prefix_feature, suffix_feature
from chat_db.hebrew.letters import LONGEST, Ints, pack, unpack
from chat_db.hebrew.model import Model, shipped
from chat_db.hebrew.readings import UNKNOWN_ROOT, Readings, read
from chat_db.hebrew.reviewed import look_up_stems

_BATCH = 4000  # words whose readings fit the processor's cache
_PIECES = ("clitics", "preformative", "core", "ending", "root")
_DECISIVE = 1 << 16  # more than the model's scores can differ by


def parse(words: pl.Series, model: Model | None = None) -> pl.DataFrame:
    """One row per word, in order: `word`, `clitics`, `prefix`, `suffix`, `stem`, and whether it is `reviewed`.

    An abbreviation, a single letter or a run of more than twelve has none of these.
    """
    frame = words.to_frame("word")
    readable = frame.filter(pl.col("word").str.contains(f"^[א-ת]{{2,{LONGEST}}}$")).unique()
    pieces = _overruled(_pieces(readable, model or shipped()), model or shipped())
    rootless = pl.col("root") == ""
    pieces = pieces.with_columns(preformative=pl.when(rootless).then(pl.lit("")).otherwise("preformative"))
    heads = pieces.select("clitics", "preformative").unique()
    prefixes = heads.with_columns(prefix=prefix_feature(pl.col("clitics"), pl.col("preformative")))
    described = pieces.join(prefixes, on=heads.columns).select(
        "word",
        "clitics",
        "prefix",
        suffix=suffix_feature(pl.col("word"), _inflection_size()),
        stem=pl.coalesce("stem", _bare(pl.when(rootless).then("core")), "root").replace("", None),
        reviewed=pl.col("stem").is_not_null(),
    )
    parsed = frame.join(described, on="word", how="left", maintain_order="left")
    return parsed.with_columns(pl.col("clitics").fill_null(""), pl.col("reviewed").fill_null(False))


def _overruled(guessed: pl.DataFrame, model: Model) -> pl.DataFrame:
    """The pieces with a listed `stem`. A word that the model guessed otherwise is cut again, to fit the list."""
    listed = look_up_stems(guessed)
    rooted = guessed.filter(pl.col("root") != "").select("word", "clitics", stem="root")
    disputed = listed.join(rooted, on=listed.columns, how="anti")
    pieces = pl.concat([guessed.join(disputed, on="word", how="anti"), _pieces(disputed, model)])
    return pieces.join(listed.select("word", "stem"), on="word", how="left")


def _inflection_size() -> pl.Expr:
    """How much of the ending is a suffix: none in נראה or חסרון, one letter in ראשונה, two in כלים."""
    ending, root = pl.col("ending"), pl.col("root")
    radical = (
        (ending == "ה") & root.str.ends_with("ה") & (pl.col("core").str.tail(1) == root.str.slice(-2, 1))
    )
    plural = ending.is_in(["מ", "נ"]) & pl.col("core").str.ends_with("י") & root.str.ends_with("ה")
    noun = (ending == "ונ") & ~pl.col("preformative").str.contains("[יתנ]")
    size = pl.when(radical | noun).then(0).when(plural).then(2).when(ending == "ונה").then(1)
    return size.otherwise(ending.str.len_chars())


def _bare(core: pl.Expr) -> pl.Expr:
    """The stem of a word without a known root: its core less inner ו and י, if three letters remain."""
    short = core.str.head(1) + core.str.slice(1).str.replace_all("[וי]+(.)", "$1")
    return pl.when(short.str.len_chars() >= 3).then(short).otherwise(core)


def _pieces(words: pl.DataFrame, model: Model) -> pl.DataFrame:
    """Each `word` cut by its best reading; if `clitics` and `stem` are given, by the best that fits them."""
    codes, sizes = pack(words["word"])
    given = [pack(words[name])[0] for name in ("clitics", "stem") if name in words.columns]
    pieces = np.zeros((len(_PIECES), len(words)), np.int64)
    order = np.argsort(codes)  # words that begin alike look up the same entries
    for start in range(0, len(words), _BATCH):
        batch = order[start : start + _BATCH]
        r = read(codes[batch], sizes[batch], model.grammar)
        scores = model.scores(r)
        if given:
            scores += _DECISIVE * _fit(r, *(each[batch] for each in given))
        best = r.best(scores)
        cut = r.cut[best]
        pieces[:, batch] = r.clitics[cut], r.preformative[cut], r.core[cut], r.ending[cut], r.root[best]
    unpacked = {name: unpack(piece) for name, piece in zip(_PIECES, pieces, strict=True)}
    return pl.DataFrame({"word": words["word"], **unpacked})


def _fit(r: Readings, clitics: Ints, stems: Ints) -> Ints:
    """How well each reading fits its word's particles and, less importantly, its stem.

    Where no reading spells the stem (אנש in איש), the word's letters after the particles are taken as they stand.
    """
    word, unknown = r.word[r.cut], r.root == UNKNOWN_ROOT
    spelled = np.where(unknown, r.core[r.cut], r.root) == stems[word]
    plain = unknown & (r.preformative[r.cut] == 0)
    return 4 * (r.clitics[r.cut] == clitics[word]) + 2 * spelled + (plain & ~spelled)
