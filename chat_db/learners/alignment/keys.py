"""What is left of a word when its prefixes, its vowel letters and its abbreviation make no difference."""

import numpy as np
import polars as pl

MIN_TRUNCATED = 3  # letters, from which a word that is cut short is guessed
DIVINE_NAME = "^(?:(ו?[שד]?[בכלמ]?)(?:ה'|יהוה|יקוק|ייי'?|יי')|(ו?[בל]?)יי)$"  # שמיי and ודיי are other words
CLITICS = "ו?(?:כש|מש|ש|ד)?[בכלמ]?ה?"  # of a prefix, which may go on with a verb's own letters


def _completed(words: pl.Series, counts: np.ndarray) -> pl.Series:
    """A word that is cut short stands for the commonest one that starts so."""
    is_cut = words.str.ends_with("'")
    full = pl.DataFrame({"word": words, "count": counts}).filter(~is_cut).group_by("word").sum().sort("word")
    cut = (is_cut & (words.str.len_chars() > MIN_TRUNCATED)).arg_true()
    starts, often = words.gather(cut).str.head(-1), full["count"].to_numpy()
    ranges = zip(
        *(full["word"].search_sorted(each, "right") for each in (starts, starts + "תת")), strict=True
    )
    chosen = pl.Series(
        [low + often[low:high].argmax() if high > low else None for low, high in ranges], dtype=pl.UInt32
    )
    return words.clone().scatter(cut, full["word"].gather(chosen).fill_null(starts))


def keys(words: pl.Series, prefixes: pl.Series, counts: np.ndarray) -> np.ndarray:
    """A number for each word of a vocabulary, the same for words that are alike."""
    medial = words.str.replace(DIVINE_NAME, "יהוה").str.replace_many(list("ךםןףץ"), list("כמנפצ"))
    bare = (
        _completed(medial, counts)
        .str.strip_prefix(prefixes.fill_null("").str.extract(f"^({CLITICS})"))
        .str.replace_all("['\"]", "")
        .str.replace("מ$", "נ")
    )
    consonants = bare.str.head(1) + bare.str.slice(1).str.replace_all("[אהוי]", "")
    # The lexicon does not know every prefix, so what could be one goes too, as long as a root's length is left.
    return consonants.str.replace("^[ובכלמשהד]*(...)", "$1").rank("dense").to_numpy().astype(np.int32)
