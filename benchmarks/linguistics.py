"""Every figure of docs/linguistics.md and docs/roots.md.

python benchmarks/linguistics.py [SHARED] [--only roots,editions] [--library FOLDER]
python benchmarks/linguistics.py --library FOLDER --draw SEED     a fresh sample of the Talmud, to label
"""

import argparse
import json
import math
import random
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from chat_db.hebrew.lexicon import Lexicon
from chat_db.hebrew.model import Model
from chat_db.hebrew.morphology import parse
from chat_db.hebrew.reviewed import listed_forms
from chat_db.hebrew.tokeniser import tokenise
from chat_db.hebrew.training import learn
from chat_db.hebrew.training.sources import Sources, read_tsv

ROOT = Path(__file__).resolve().parents[1]
LABELS = ROOT / "tests" / "hebrew"
SAMPLE_SIZE = 2400  # tokens of the Talmud, of which a quarter are verbs
Figures = Iterator[tuple[str, str]]


def share(right: pl.Series) -> str:
    return f"{right.mean():.1%} of {len(right):,}"


def share_with_interval(right: pl.Series) -> str:
    """The share with Wilson's 95% interval."""
    z, size, hits = 1.96, len(right), right.sum()
    centre = (hits + z**2 / 2) / (size + z**2)
    reach = z * math.sqrt(hits * (size - hits) / size + z**2 / 4) / (size + z**2)
    return f"{share(right)} ({centre - reach:.1%} to {centre + reach:.1%})"


def unlisted(scored: pl.DataFrame) -> pl.DataFrame:
    """The rows whose form the list does not answer for, bare or behind particles."""
    return scored.filter(~parse(scored["form"])["reviewed"])


def stems_right(gold: pl.DataFrame, model: Model | None = None) -> pl.DataFrame:
    """Per distinct form with a three-letter root: is its stem one of its roots? No stem is wrong."""
    forms = gold.filter(pl.col("root_norm").str.len_chars() == 3).group_by("form").agg("root_norm")
    if model:
        stems = parse(forms["form"], model).select("stem", form="word")
    else:
        stems = Lexicon.load().analyse(forms["form"]).filter(part=1)
    right = pl.col("root_norm").list.contains(pl.col("stem")).fill_null(False)
    return forms.join(stems, on="form").select("form", "stem", right=right)


def etcbc(shared: Path) -> pl.DataFrame:
    columns = ("form", "prefixes", "pos", "root_norm", "root_from")
    return read_tsv(shared / "lexicon" / "etcbc_rabbinic_words.tsv", columns)


def talmudic_verbs() -> pl.DataFrame:
    table = pl.read_csv(LABELS / "talmudic_verbs.tsv", separator="\t")
    return table.select("form", root_norm=pl.col("roots").str.split("/")).explode("root_norm")


def talmud_verb_tokens() -> pl.DataFrame:
    """The verbs of the labelled sample, each with its `stem` and whether that is `right`. No stem is wrong."""
    sample = pl.read_csv(LABELS / "talmud_tokens.tsv", separator="\t", quote_char=None)
    stems = Lexicon.load().analyse(sample["form"].unique()).filter(part=1).select("form", "stem")
    verbs = sample.filter(pl.col("root") != "-").join(stems, on="form")
    return verbs.with_columns(right=pl.col("stem").eq_missing(pl.col("root")))


def running_text(shared: Path) -> Figures:
    verbs = talmud_verb_tokens()
    yield "forms with a listed stem", f"{len(listed_forms()):,}"
    yield "verb tokens of running Talmud", share_with_interval(verbs["right"])
    yield "  not listed", share_with_interval(unlisted(verbs)["right"])
    yield "  given no stem, as stop words", str(verbs["stem"].null_count())
    yield "  wrong", " ".join(sorted(verbs.filter(~pl.col("right"))["form"]))


def roots(shared: Path) -> Figures:
    sources = Sources.read(shared / "lexicon")
    seen = pl.concat([sources.bible_words["form"], sources.jastrow_words["form"]]).implode()
    for name, gold in [
        ("ETCBC annotated verbs", etcbc(shared).filter(pos="verb", root_from="annotated")),
        ("Talmudic verbs with prefixes", talmudic_verbs()),
    ]:
        scored = stems_right(gold)
        yield name, share(scored["right"])
        yield "  not listed", share(unlisted(scored)["right"])
        yield "  nor in a dictionary", share(unlisted(scored).filter(~pl.col("form").is_in(seen))["right"])
        yield "  given no stem, as stop words", str(scored["stem"].null_count())


def held_out(shared: Path) -> Figures:
    """Retrains three times. Fold 1 is left out here: the model's settings were chosen on it."""
    sources, scored = Sources.read(shared / "lexicon"), []
    for fold in (0, 2, 3):
        rest, gold = sources.hold_out(fold)
        verb = pl.col("form").is_in(gold.filter(pos="verb")["form"].implode())
        scored.append(stems_right(gold, learn(rest)).with_columns(verb=verb))
    forms = pl.concat(scored)
    yield "Jastrow's Aramaic, held out by lemma", share(forms["right"])
    yield "  verbs alone", share(forms.filter("verb")["right"])
    yield "  verbs that are not listed", share(unlisted(forms).filter("verb")["right"])


def prefixes(shared: Path) -> Figures:
    letters = pl.col("prefixes").fill_null("").str.replace_all("+", "", literal=True).str.replace("מנ", "מ")
    gold = etcbc(shared).group_by("form").agg(prefixes=letters)
    scored = gold.with_columns(parse(gold["form"])["clitics"]).with_columns(
        right=pl.col("prefixes").list.contains(pl.col("clitics"))
    )
    yield "ETCBC prefix splits", share(scored["right"])
    yield "  not listed", share(unlisted(scored)["right"])
    yield "  forms with no prefix", share(scored.filter(pl.col("prefixes").list.max() == "")["right"])
    yield "  forms with one", share(scored.filter(pl.col("prefixes").list.min() != "")["right"])


def _strings(node: object) -> Iterator[str]:
    if isinstance(node, str):
        yield re.sub("<[^>]*>", " ", node)
    elif isinstance(node, list | dict):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _strings(child)


def sefaria_tokens(path: Path) -> pl.DataFrame:
    return tokenise(pl.Series(list(_strings(json.loads(path.read_bytes())["text"])), dtype=pl.String))


def draw_talmud_tokens(library: Path, size: int, seed: int) -> pl.DataFrame:
    """Tokens of the Bavli at random, to be labelled: `work`, `token` (its number there), `form`, `context`."""
    form = pl.col("form")
    around = [form.shift(-step) if step else "[" + form + "]" for step in range(-4, 5)]
    tractates = [
        sefaria_tokens(path)
        .with_row_index("token", 1)
        .filter(~pl.col("editorial"))
        .select(
            "token",
            "form",
            work=pl.lit(path.parents[1].name),
            context=pl.concat_str(around, separator=" ", ignore_nulls=True),
        )
        for path in sorted((library / "Talmud" / "Bavli").rglob("*.json"))
    ]
    text = pl.concat(tractates).select("work", "token", "form", "context")
    return text[sorted(random.Random(seed).sample(range(len(text)), size))]


def in_common(one: pl.Series, other: pl.Series) -> float:
    """The tokens that two texts share, as bags, over the mean of their lengths."""
    return 2 * (Counter(one) & Counter(other)).total() / (len(one) + len(other))


def edition_shares(shared: Path, names: tuple[str, str], editorial: bool) -> tuple[float, float]:
    """The share of forms and of words that two editions have in common."""
    tokens = [sefaria_tokens(shared / "corpora" / "editions" / f"{name}.json") for name in names]
    tokens = [each.filter(editorial | ~pl.col("editorial")) for each in tokens]
    words = [each.join(Lexicon.load().analyse(each["form"].unique()), on="form") for each in tokens]
    return in_common(*(each["form"] for each in tokens)), in_common(*(each["word"] for each in words))


def editions(shared: Path) -> Figures:
    for names in (("sabbath-plain", "sabbath-pointed"), ("rashi-a", "rashi-b")):
        for editorial in (True, False):
            forms, words = edition_shares(shared, names, editorial)
            label = f"{' and '.join(names)}, {'with' if editorial else 'without'} editorial tokens"
            yield label, f"forms {forms:.1%}, words {words:.1%}"


def author_forms(shared: Path) -> pl.DataFrame:
    """The `form` and `count` of corpora/authors, the commonest first."""
    texts = [path.read_text("utf-8") for path in sorted((shared / "corpora" / "authors").glob("*.txt"))]
    counts = tokenise(pl.Series(texts))["form"].value_counts()
    return counts.sort("count", "form", descending=True)


def merged_pairs(counts: pl.DataFrame) -> pl.DataFrame:
    """Each of the 2,000 commonest forms beside every other form of the corpus that has its one word."""
    words = Lexicon.load().analyse(counts["form"]).filter(pl.len().over("form") == 1).select("form", "word")
    pairs = words.filter(pl.col("form").is_in(counts["form"][:2000].implode())).join(words, on="word")
    return pairs.select("form", other="form_right").filter(pl.col("form") != pl.col("other"))


def false_merges(counts: pl.DataFrame) -> pl.Series:
    """The forms merged with one that is not labelled the same word. A pair with no label is false."""
    labels = pl.read_csv(LABELS / "merges.tsv", separator="\t", quote_char=None)
    same = labels.filter(same="yes")
    return merged_pairs(counts).join(same, on=["form", "other"], how="anti")["form"].unique()


def merges(shared: Path) -> Figures:
    counts = author_forms(shared)
    false = false_merges(counts)
    yield "commonest forms that share a word", str(merged_pairs(counts)["form"].n_unique())
    yield "  with a different word", f"{len(false) / 2000:.1%} of 2,000: {' '.join(sorted(false))}"


def library_counts(folder: Path) -> pl.DataFrame:
    """The `form` and `count` of all the files in a folder."""
    counts = pl.concat(sefaria_tokens(path)["form"].value_counts() for path in folder.rglob("*.json"))
    return counts.group_by("form").sum()


def coverage(name: str, counts: pl.DataFrame) -> Figures:
    """Of the tokens that are written out and are no function words, those whose stem the list gives."""
    words = Lexicon.load().analyse(counts["form"]).filter(pl.col("kind") != "function", part=1)
    spelled = counts.join(words, on="form", how="semi").filter(pl.col("form").str.contains("^[א-ת]{2,}$"))
    yield (
        f"tokens of {name} that are listed",
        f"{1 - unlisted(spelled)['count'].sum() / spelled['count'].sum():.1%}",
    )


def whole_library(library: Path) -> Figures:
    counts = library_counts(library)
    yield from speed(counts["form"].sort())
    yield from coverage("the library", counts)
    yield from coverage("the Bavli", library_counts(library / "Talmud" / "Bavli"))


def speed(forms: pl.Series) -> Figures:
    for some in (forms.sample(2000, seed=0), forms):
        start = time.process_time()
        Lexicon.load().analyse(some)
        yield f"analysing {len(some):,} forms", f"{time.process_time() - start:.2f} CPU seconds"


def main() -> None:
    parts = {each.__name__: each for each in (running_text, roots, prefixes, editions, merges, held_out)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--only", default=",".join(parts), help="some of: %(default)s")
    parser.add_argument("--library", type=Path, help="the unpacked library.tar.xz, for speed and coverage")
    parser.add_argument(
        "--draw", type=int, metavar="SEED", help="print tokens of the library's Bavli to label"
    )
    options = parser.parse_args()
    if options.draw is not None:
        if not options.library:
            parser.error("--draw needs --library")
        sample = draw_talmud_tokens(options.library, SAMPLE_SIZE, options.draw)
        print(sample.write_csv(separator="\t", quote_style="never"), end="")
        return
    runs = [whole_library(options.library)] if options.library else []
    for figures in runs + [parts[name](options.shared) for name in options.only.split(",") if name]:
        for label, figure in figures:
            print(f"{label:<64}{figure}", flush=True)


if __name__ == "__main__":
    main()
