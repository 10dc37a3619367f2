"""The word lists that ship in data/. In each, `#` opens a comment."""

from pathlib import Path

from chat_db.hebrew.letters import medial

DATA = Path(__file__).parent / "data"

_PRONOUNS = ("ו", "ה", "ם", "ן", "ך", "י", "נו", "כם")
_PLURALS = ("ים", "ין", "י", "ות", "יו", "יה", "יך", "ינו", "יהם", "יהן", "יכם", "ייהו")
_FEMININE_PLURALS = ("ותיו", "ותיה", "ותיך", "ותינו", "ותיהם", "ותיהן", "ותיכם", "ותם", "ותי")


def lines(name: str) -> list[str]:
    """The lines of a list, without comments."""
    text = (DATA / f"{name}.txt").read_text(encoding="utf-8")
    return [entry for line in text.splitlines() if (entry := line.partition("#")[0].strip())]


def words(name: str) -> list[str]:
    """The entries of a list that has several to a line."""
    return " ".join(lines(name)).split()


def inflections(entry: str) -> list[str]:
    """An entry and its inflections, always in one order. Only a noun, marked `+`, has any."""
    noun = entry.removesuffix("+")
    if noun == entry:
        return [entry]
    if noun.endswith("ה"):
        stem = noun[:-1]
        endings = ("ת", "ות", "תא", *("ת" + each for each in _PRONOUNS), *_FEMININE_PLURALS)
    elif noun.endswith("ות"):
        stem = noun[:-2]
        endings = ("יות", "ותא", *("ות" + each for each in _PRONOUNS), *_FEMININE_PLURALS)
    else:
        stem = noun
        endings = ("א", "ת", *_PRONOUNS, *_PLURALS, *_FEMININE_PLURALS)
    stem = medial(stem)
    return [noun, *(stem + ending for ending in endings)]
