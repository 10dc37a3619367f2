"""Which words are stop words, topic words or censors' substitutes."""

import polars as pl

from chat_db.hebrew import wordlists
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
    entries = [(entry, kind) for name, kind in _LISTS.items() for entry in wordlists.words(name)]
    inflected = {word: kind for entry, kind in entries for word in wordlists.inflections(entry)}
    return inflected | {entry.removesuffix("+"): kind for entry, kind in entries}


def classify(parsed: pl.DataFrame, listed: dict[str, str], corrections: dict[str, bool]) -> pl.DataFrame:
    """The `word` and `kind` of those parsed words that a list has."""
    corrected = {
        word: "content" if content else "function" if listed.get(word) == "function" else "other"
        for word, content in corrections.items()
    }
    return look_up(parsed, listed | corrected).select("word", kind="value")
