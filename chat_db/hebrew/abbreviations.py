"""What the lists say of an abbreviation, also behind particles: its one reading, or its several."""

from functools import cache

import polars as pl

from chat_db.hebrew import wordlists
from chat_db.hebrew.affixes import CLITICS, splits

AS_WRITTEN = ("number", "name", "letter")  # the readings that spell nothing out
MARKED = "[\"']"
_CONJUNCTIONS = ["ו", "ש", "ד", "וש", "וד"]
_NUMERAL = "^ת{0,2}[קרש]?(?:[יכלמנסעפצ]?[א-ט]?|ט[וז])$"


@cache
def ambiguous() -> dict[str, dict[str, int]]:
    """Each ambiguous abbreviation with its readings, and a guess at the share of each."""
    entries = (line.partition(":") for line in wordlists.lines("ambiguous_abbreviations"))
    return {
        short: {each.rpartition(" ")[0].strip(): int(each.split()[-1]) for each in readings.split(",")}
        for short, _, readings in entries
    }


def is_numeral(form: pl.Expr) -> pl.Expr:
    """Whether a marked form can be a number."""
    return form.str.replace_all(MARKED, "").str.contains(_NUMERAL) & form.str.contains(MARKED)


@cache
def _shipped() -> dict[str, tuple[str, bool]]:
    """Each entry with its expansion, and whether that holds behind every particle."""
    entries = {}
    for line in wordlists.lines("abbreviations"):
        for entry in line.split("|"):
            marked, _, expansion = entry.strip().partition(" ")
            short = marked.removeprefix("*")
            entries[short] = (expansion or short, short != marked)
    return entries


@cache
def _prefixed() -> dict[str, str]:
    """The entries that only give the usual reading of an ambiguous one behind a particle, as דר' does for ר'."""
    return {
        short: short[len(particle) :]
        for short, (expansion, _) in _shipped().items()
        for particle in (short[:size] for size in range(1, len(short)))
        if particle in CLITICS
        and short not in ambiguous()
        and expansion.removeprefix(particle) in ambiguous().get(short[len(particle) :], ())
    }


def _entries(corrections: dict[str, str]) -> dict[str, tuple[str, bool]]:
    shipped = {short: each for short, each in _shipped().items() if _prefixed().get(short) not in corrections}
    return shipped | {short: (expansion, True) for short, expansion in corrections.items()}


def listed(corrections: dict[str, str]) -> dict[str, str]:
    """Each bare listed or corrected abbreviation that has an expansion without its context, with that."""
    return {short: expansion for short, (expansion, _) in _entries(corrections).items() if expansion != short}


def look_up(forms: pl.Series, corrections: dict[str, str]) -> pl.DataFrame:
    """The `form`, `clitics` and `base` of the distinct forms that are an entry of a list. The longest one wins.

    `expansion` is what the form stands for without its context, or null.
    """
    entries = {short: (short, False) for short in ambiguous()} | _entries(corrections)
    table = pl.DataFrame(
        [(short, *entry, short in ambiguous()) for short, entry in entries.items()],
        schema={"base": pl.String, "expansion": pl.String, "any_particle": pl.Boolean, "several": pl.Boolean},
        orient="row",
    )
    clitics, form, base = pl.col("clitics"), pl.col("word"), pl.col("base")
    bare, numeral = clitics == "", is_numeral(form) & form.str.contains('"')
    fits = bare | clitics.is_in(_CONJUNCTIONS) | (pl.col("any_particle") & ~clitics.str.ends_with("א"))
    may_fit = pl.col("several") & ~clitics.str.contains("[אק]")
    inner = {short: each for short, each in _prefixed().items() if short not in corrections}
    return (
        splits(forms.filter(forms.str.contains(MARKED) | forms.is_in(list(corrections))))
        .join(table, on="base", maintain_order="left")
        .filter(bare | ((fits | may_fit) & ~numeral))
        .unique("word", keep="first", maintain_order=True)
        .select(
            form=form,
            clitics=form.str.strip_suffix(base.replace(inner)),
            base=base.replace(inner),
            expansion=pl.when(fits, base != pl.col("expansion")).then(clitics + pl.col("expansion")),
        )
    )


def expand(forms: pl.Series, corrections: dict[str, str]) -> pl.DataFrame:
    """The `form` and `expansion` of those forms that have one without their context."""
    return look_up(forms, corrections).select("form", "expansion").drop_nulls()


def candidates(forms: pl.Series, corrections: dict[str, str]) -> pl.DataFrame:
    """One row per `form` and possible `expansion`, numbered as `reading`, of the forms that are ambiguous.

    A correction that gives an expansion leaves no doubt.
    """
    rows = [
        (short, number, expansion)
        for short, readings in ambiguous().items()
        if corrections.get(short, short) == short
        for number, expansion in enumerate((each for each in readings if each not in AS_WRITTEN), 1)
    ]
    table = pl.DataFrame(rows, {"base": pl.String, "reading": pl.Int8, "words": pl.String}, orient="row")
    found = look_up(forms, corrections).join(table, on="base", maintain_order="left_right")
    return found.select("form", "reading", expansion=pl.col("clitics") + pl.col("words"))
