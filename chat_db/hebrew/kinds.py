"""Which words are stop words, topic words or censors' substitutes."""

from functools import cache

import polars as pl

from chat_db.hebrew import wordlists
from chat_db.hebrew.affixes import prefix_feature, suffix_feature
from chat_db.hebrew.lookup import look_up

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
    return kinds, endings


def classify(parsed: pl.DataFrame, corrections: dict[str, bool]) -> pl.DataFrame:
    """The parsed words with their `kind`. The letters of a listed word are never taken for affixes."""
    listed, endings = _listed()
    corrected = {
        word: "content" if content else "function" if listed.get(word) == "function" else "other"
        for word, content in corrections.items()
    }
    ending_size = pl.col("base").replace_strict(endings, default=None, return_dtype=pl.Int8)
    found = look_up(parsed, listed | corrected, trusted="function").select(
        "word",
        kind="value",
        is_whole=ending_size.is_not_null() & ~pl.col("word").str.contains("[\"']"),
        own_prefix=prefix_feature(pl.col("clitics"), pl.lit("")),
        own_suffix=suffix_feature(pl.col("word"), ending_size),
    )
    return parsed.join(found, on="word", how="left").select(
        "word",
        "stem",
        prefix=pl.when("is_whole").then("own_prefix").otherwise("prefix"),
        suffix=pl.when("is_whole").then("own_suffix").otherwise("suffix"),
        kind=pl.col("kind").fill_null("other"),
    )
