"""Which words are function words, topic words or censors' substitutes."""

from functools import cache

import polars as pl

from chat_db.hebrew import morphology, wordlists
from chat_db.hebrew.affixes import prefix_feature, suffix_feature
from chat_db.hebrew.lookup import look_up
from chat_db.hebrew.spelling import listed_spellings

# A later list overrules an earlier one, and a listed word overrules another's inflection.
_LISTS = {
    "content_words": "content",
    "names": "content",
    "discourse_words": "other",
    "function_words": "function",
    "censored_words": "censored",
}


@cache
def _listed() -> tuple[dict[str, str], dict[str, int]]:
    """The kind of each listed word, and the size of its ending where the list tells it."""
    entries = [(entry, name) for name in _LISTS for entry in wordlists.words(name)]
    kinds: dict[str, str] = {}
    endings: dict[str, int] = {}
    for entry, name in entries:
        kinds |= dict.fromkeys(wordlists.inflections(entry)[1:], _LISTS[name])
    for entry, name in entries:
        word = entry.removesuffix("+").replace("-", "")
        kinds[word] = _LISTS[name]
        masculine = entry.endswith("+") and not word.endswith(("ה", "ות"))
        if masculine or name in ("names", "function_words"):
            endings[word] = len(entry.partition("-")[2])
    spellings, _ = listed_spellings()
    respelled = {spellings[word]: kind for word, kind in kinds.items() if word in spellings}
    return respelled | kinds, endings


def classify(parsed: pl.DataFrame, corrections: dict[str, bool]) -> pl.DataFrame:
    """The parsed words with their `kind`. A listed word is parsed behind particles as it is without them.

    A reviewed form keeps its stem, and is no listed word behind particles that it does not have.
    """
    listed, endings = _listed()
    corrected = {
        word: "content" if content else "function" if listed.get(word) == "function" else "other"
        for word, content in corrections.items()
    }
    ending_size = pl.col("base").replace_strict(endings, default=None, return_dtype=pl.Int8)
    kind = pl.col("value")
    trusted = (kind == "censored") | ((kind == "function") & ~pl.col("clitics").str.contains("ה"))
    found = (
        look_up(parsed, listed | corrected, trusted)
        .join(parsed.select("word", "reviewed", own_clitics="clitics"), on="word")
        .filter(~pl.col("reviewed") | pl.col("own_clitics").str.starts_with(pl.col("clitics")))
    )
    bare = morphology.parse(found["base"].unique()).filter(clitics="").select("stem", "suffix", base="word")
    whole = ending_size.is_not_null() & ~pl.col("word").str.contains("[\"']")
    described = found.join(bare, on="base", how="left").select(
        "word",
        kind=kind,
        whole=whole,
        own_stem=pl.when(~pl.col("reviewed")).then("stem"),
        own_prefix=prefix_feature(pl.col("clitics"), pl.lit("")),
        own_suffix=pl.when(whole).then(suffix_feature(pl.col("word"), ending_size)).otherwise("suffix"),
    )
    known = pl.col("whole") | pl.col("own_stem").is_not_null()
    return parsed.join(described, on="word", how="left").select(
        "word",
        stem=pl.coalesce("own_stem", "stem"),
        prefix=pl.when("whole").then("own_prefix").otherwise("prefix"),
        suffix=pl.when(known).then("own_suffix").otherwise("suffix"),
        kind=pl.col("kind").fill_null("other"),
    )
