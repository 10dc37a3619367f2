"""Training examples: words with their particles and root, as far as a source tells them."""

import math
import random
import re
from collections import Counter
from collections.abc import Container, Iterator
from typing import NamedTuple

import polars as pl

from chat_db.hebrew import wordlists
from chat_db.hebrew.affixes import CLITICS
from chat_db.hebrew.features import GENERAL, WORD
from chat_db.hebrew.letters import LONGEST, medial
from chat_db.hebrew.reviewed import listed_forms
from chat_db.hebrew.spelling import listed_spellings
from chat_db.hebrew.training.inflections import Conjugator, particles
from chat_db.hebrew.training.sources import Sources

_TAKE_THE_ARTICLE = ("זה", "זו", "זאת", "אלה", "אלו", "כל")
_MAY_OPEN_WITH_A_PARTICLE = re.compile("[ולדשבכק]|ה.ו..|המ...")  # ה only before a participle
_FORMS_OF_A_COMMON_ROOT = 50
_FORMS_PER_ATTESTED_FORM = 4
_FORMS_PER_REVIEWED_FORM = 10  # of a dictionary: a form of running text says more of how common its root is
_WEIGHT_OF_A_REVIEWED_FORM = 1.5
_REPEATS_OF_A_REVIEWED_FORM = 3


class Example(NamedTuple):
    """None is unknown. `whole` marks a word that has no preformative, root or ending to take apart."""

    word: str
    clitics: str | None
    root: str | None
    weight: float = 1.0
    level: int = WORD  # of the most particular features that may learn from it
    whole: bool = False


def root_counts(sources: Sources) -> dict[str, float]:
    """The inventory: each attested root, and a measure of how common it is."""
    counts = Counter(sources.jastrow_words["root_norm"].drop_nulls())
    counts.update(sources.bible_words.filter(root_fits="1")["root_norm"].drop_nulls())
    counts.update(root for root, _ in _word_roots())
    counts.update({root: 100 for _, root in _common_roots()})
    in_use = Counter(listed_forms()["stem"])
    return {
        root: count + _FORMS_PER_REVIEWED_FORM * in_use[root]
        for root, count in counts.items()
        if len(root) in (3, 4)
    }


def examples(sources: Sources, seed: int) -> pl.DataFrame:
    """All examples. A reviewed form overrules data/word_roots.txt, and both overrule the sources."""
    rng = random.Random(seed)
    rows = [*_biblical(sources, rng), *_rabbinic(sources, rng), *_generated(sources, rng), *_listed(rng)]
    labelled = list(_labelled(rng))
    overruled = {each.word for each in labelled if each.clitics == ""}
    rows = [each for each in rows if each.word not in overruled] + labelled
    reviewed = set(listed_forms()["word"])
    rows = [each for each in rows if each.word not in reviewed] + list(_reviewed(root_counts(sources), rng))
    schema = {"word": str, "clitics": str, "root": str, "weight": float, "level": int, "whole": bool}
    frame = pl.DataFrame(rows, schema=schema, orient="row")
    return frame.filter(pl.col("word").str.contains(f"^[א-ת]{{2,{LONGEST}}}$"))


def _behind(example: Example, kind: str, rng: random.Random, count: int = 1) -> Iterator[Example]:
    """The example itself, and then behind particles."""
    yield example
    for _ in range(count if example.clitics == "" else 0):
        before = particles(kind, rng)
        yield example._replace(word=before + example.word, clitics=before, weight=min(example.weight, 1.0))


def _biblical(sources: Sources, rng: random.Random) -> Iterator[Example]:
    for row in sources.bible_words.iter_rows(named=True):
        clitics, count = (row["prefixes"] or "").replace("+", ""), int(row["count"])
        if clitics not in CLITICS or row["root_fits"] == "0":
            continue
        weight = 0.5 + 0.4 * math.log(count)
        if row["pos"] in ("name", "gentilic"):
            if count >= 5:
                yield Example(row["form"], clitics, None, weight / 2, whole=row["pos"] == "name")
        elif row["pos"] in ("verb", "noun", "adj", "num"):
            example = Example(row["form"], clitics, row["root_norm"], weight)
            kind = f"verb {row['language']}" if row["pos"] == "verb" else "noun"
            yield from _behind(example, kind, rng, min(count // 2, 3))
        else:
            yield Example(row["form"], clitics, None, weight)


def _rabbinic(sources: Sources, rng: random.Random) -> Iterator[Example]:
    for row in sources.jastrow_words.iter_rows(named=True):
        form, verb = row["form"], row["pos"] == "verb"
        quoted_with_particle = (
            _MAY_OPEN_WITH_A_PARTICLE.match(form) and form[0] != (row["root_norm"] or "")[:1]
        )
        clitics = None if quoted_with_particle and form != row["lemma"] else ""
        weight = (1.0 if verb else 0.6) + 0.4 * math.log(int(row["count"]))
        kind = f"verb {row['language'] or 'he'}" if verb else "noun"
        yield from _behind(Example(form, clitics, row["root_norm"], weight), kind, rng)
    rooted = sources.jastrow_words["form"].implode()
    for form in sources.jastrow_headwords.filter(~pl.col("form").is_in(rooted), pos="noun/adj")["form"]:
        yield from _behind(Example(form, "", None, 0.4), "noun", rng)


def _common_roots() -> list[tuple[str, str]]:
    rows = [line.split() for line in wordlists.lines("common_roots")]
    return [(language, root) for language, *roots in rows for root in roots]


def _word_roots() -> list[tuple[str, str]]:
    entries = [entry.split() for line in wordlists.lines("word_roots") for entry in line.split("|")]
    return [(root, word) for root, *words in entries for word in words]


def _labelled(rng: random.Random) -> Iterator[Example]:
    for root, entry in _word_roots():
        word, *inflected = wordlists.inflections(entry)
        for _ in range(6):
            yield from _behind(Example(word, "", root, 2.0), "noun", rng, 2)
        for each in inflected:
            yield from _behind(Example(each, "", root, 0.5), "noun", rng)


def _reviewed(roots: Container[str], rng: random.Random) -> Iterator[Example]:
    for word, clitics, stem in listed_forms().iter_rows():
        whole = stem not in roots and medial(word) == clitics + stem
        example = Example(word, clitics, stem or None, _WEIGHT_OF_A_REVIEWED_FORM, whole=whole)
        for _ in range(_REPEATS_OF_A_REVIEWED_FORM):
            yield from _behind(example, "name" if whole else "any", rng)


def _generated(sources: Sources, rng: random.Random) -> Iterator[Example]:
    verbs = sources.jastrow_words.filter(pl.col("root_norm").str.len_chars() == 3, pos="verb")
    counts = Counter(verbs.select("language", "root_norm").drop_nulls().rows() * _FORMS_PER_ATTESTED_FORM)
    counts.update(dict.fromkeys(_common_roots(), _FORMS_OF_A_COMMON_ROOT))
    conjugator = Conjugator(rng)
    for (language, root), count in counts.items():
        for form, clitics in conjugator.forms(root, language, count):
            yield Example(form, clitics, root, 0.5, GENERAL)


def _listed(rng: random.Random) -> Iterator[Example]:
    """The shipped lists tell which letters open a word of its own."""
    nouns = [each for name in ("content_words", "discourse_words") for each in wordlists.words(name)]
    taken = {each.removesuffix("+") for each in nouns} | set(wordlists.words("names"))
    taken |= {each.replace("-", "") for each in wordlists.words("function_words")}
    found: list[Example] = []
    for noun in nouns:
        if noun.endswith("+") or noun[0] not in "לבמכ":
            word, *inflected = wordlists.inflections(noun)
            found += _behind(Example(word, "", None, 2.0), "noun", rng, 8 if inflected else 3)
            for each in inflected[:12]:
                found += _behind(Example(each, "", None, 0.3), "noun", rng)
    for name in wordlists.words("names"):
        found += [*_behind(Example(name, "", None, 2.0, whole=True), "name", rng, 6)] * 2
    for entry in wordlists.words("function_words"):
        found += [*_behind(Example(entry.replace("-", ""), "", None, 2.0), "function", rng, 12)] * 2
    found += [Example("ה" + each, "ה", None, 2.0) for each in _TAKE_THE_ARTICLE] * 12
    spellings, verbs = listed_spellings()
    for spelling in spellings:
        kind = "verb he" if spelling in verbs else "noun"
        if not spelling.startswith(("ל", "ב", "ה")):
            found += _behind(Example(spelling, "", None, 0.5), kind, rng, 2)
    return (each for each in found if not (each.clitics and each.word in taken))
