"""Which words are stop words, topic words or censors' substitutes."""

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


def listed_kinds() -> dict[str, str]:
    """The kind of each listed word and of its inflections."""
    entries = [
        (each.replace("-", ""), kind) for name, kind in _LISTS.items() for each in wordlists.words(name)
    ]
    inflected = {word: kind for entry, kind in entries for word in wordlists.inflections(entry)}
    return inflected | {entry.removesuffix("+"): kind for entry, kind in entries}


def classify(parsed: pl.DataFrame, corrections: dict[str, bool]) -> pl.DataFrame:
    """The parsed words with their `kind`. A stop word or a name gets its affixes from its list."""
    listed = listed_kinds()
    corrected = {
        word: "content" if content else "function" if listed.get(word) == "function" else "other"
        for word, content in corrections.items()
    }
    whole = [*wordlists.words("names"), *wordlists.words("function_words")]
    endings = {each.replace("-", ""): len(each.partition("-")[2]) for each in whole}
    ending_size = pl.col("base").replace_strict(endings, default=None, return_dtype=pl.Int8)
    found = look_up(parsed, listed | corrected).select(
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
