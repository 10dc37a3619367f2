"""The grammatical prefixes and suffixes that are counted, and the particles that cling to a word."""

from itertools import product

import polars as pl

# Particles written as one word with what follows: a conjunction, a relative, a preposition, an article.
_RELATIVES = ("", "ש", "ד", "כש", "מש", "לכש", "כד", "מד", "לכד", "בד", "אד")
_PREPOSITIONS = ("", "ה", "ב", "כ", "ל", "מ", "מה", "כב", "כל", "מל", "מב", "לכ", "כמ", "למ")
_JOINED = [r + p for r, p in product(_RELATIVES[:3], _PREPOSITIONS)]
_JOINED += [r + p for r, p in product(_RELATIVES[3:], ("", "ה", "ב", "ל"))]
_JOINED += [r + p for r, p in product(("", "ד", "כד", "מד"), ("ק", "קא"))] + ["א", "דא"]
CLITICS = tuple(sorted({w + rest for w, rest in product(("", "ו"), _JOINED)}, key=lambda c: (len(c), c)))

_PREFIXES = {
    "Hebrew": "ה ש וה וש שה שב של שכ שמ שי שנ שא שת כש מש מה הת המ הנ הי",
    "Aramaic": "ד ק א וד וק דה דב דל דכ דמ דק דא די דנ דת כד מד בד אד קא קמ קת קנ את אי לי",
    "both": "ו ב כ ל מ י נ וב וכ ול ומ וי ונ וא ות כב כל כמ מב מל לכ למ לה בה מת ית נת תת",
}
_SUFFIXES = {
    "Hebrew": "ם ים ות תי תם תן נו ני יו יך הם כם תו תך וך ום נם מו כה תיו ותם",
    "Aramaic": "א ין ון אן נא תא יא אה אי נן וי הא כו יי וא את או אך אא הי ייהו ינהו הון כון תון ותא",
    "both": "ה ו י ך ן ת תה הן כן נך יה הו נה ית וה נת כי תיה",
}
PREFIXES = {letters: language for language, row in _PREFIXES.items() for letters in row.split()}
SUFFIXES = {letters: language for language, row in _SUFFIXES.items() for letters in row.split()}


def inventory() -> pl.DataFrame:
    """One row per affix: `feature`, `kind`, `letters`, `language`."""
    rows = [(f"{letters}-", "prefix", letters, language) for letters, language in PREFIXES.items()]
    rows += [(f"-{letters}", "suffix", letters, language) for letters, language in SUFFIXES.items()]
    return pl.DataFrame(rows, schema=["feature", "kind", "letters", "language"], orient="row")


def splits(words: pl.Series) -> pl.DataFrame:
    """Every way to read each `word` as `clitics` (perhaps none) and a `base`, the longest base first."""
    word = pl.col("word")
    frame = words.to_frame("word")
    found = [frame.with_columns(clitics=pl.lit(""), base=word)]
    for size in range(1, len(CLITICS[-1]) + 1):
        openings = sorted({each[:size] for each in CLITICS if len(each) >= size})
        frame = frame.with_columns(clitics=word.str.head(size)).filter(
            pl.col("clitics").is_in(openings), word.str.len_bytes() > 2 * size + 2
        )
        found.append(frame.filter(pl.col("clitics").is_in(CLITICS)).with_columns(base=word.str.slice(size)))
    return pl.concat(found)


def prefix_feature(clitics: pl.Expr, preformative: pl.Expr) -> pl.Expr:
    """The first two letters before the root if they are in the inventory, or else the first.

    A preformative that builds nouns as readily as verbs (the מ of מקום, the ת of תורה) is the word's own.
    """
    verbal = preformative.str.contains("^(?:[ינ]|.י?ת)") | (
        clitics.str.contains("קא?$") & (preformative != "")
    )
    letters = clitics + pl.when(verbal).then(preformative).otherwise(pl.lit(""))
    letters = letters.str.replace("^([המנת])י(ת)", "$1$2").str.replace("^אית", "את")
    return _first_known(letters.str.head(2), letters.str.head(1), known=list(PREFIXES)) + "-"


def suffix_feature(word: pl.Expr, ending_size: pl.Expr) -> pl.Expr:
    """The longest suffix of the inventory that lies within the word's ending."""
    tails = [pl.when(ending_size >= size).then(word.str.tail(size)) for size in (4, 3, 2, 1)]
    return "-" + _first_known(*tails, known=list(SUFFIXES))


def _first_known(*choices: pl.Expr, known: list[str]) -> pl.Expr:
    return pl.coalesce(pl.when(choice.is_in(known)).then(choice) for choice in choices)
