"""Prints the figures of docs/abbreviations.md.

    python benchmarks/abbreviations.py LIBRARY [--shared FOLDER] [--development] [--draw N]

LIBRARY is Sefaria's library, unpacked. The labels are model-labelled.
"""

import argparse
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
import polars as pl

from chat_db.hebrew import abbreviations
from chat_db.hebrew.context.decisions import Decider
from chat_db.hebrew.context.model import CERTAINTY
from chat_db.hebrew.training.abbreviations import TEST_LABELS, examples, read_labels, works
from chat_db.hebrew.training.abbreviations.library import Library

HERE = Path(__file__).parent
PLACE = ["work", "document", "position", "base"]
read_as, form = pl.col("read_as"), pl.col("form")
DECIDED, EXPANDED = read_as.is_not_null(), (read_as != form).fill_null(False)


def read(library: Library, tokens: pl.DataFrame, certainty: int = CERTAINTY) -> pl.DataFrame:
    """The tokens with what their context reads them as."""
    decided = Decider({}, certainty=certainty).decide(library.text, library.forms)
    return tokens.join(decided.drop("form"), on="place", how="left", maintain_order="left")


def open_uses(library: Library) -> pl.DataFrame:
    """The ambiguous tokens that have no usual reading to fall back on."""
    return examples.real_uses(library).filter(pl.col("expansion").is_null())


def commonest(library: Library) -> list[str]:
    counts = open_uses(library)["base"].value_counts()
    return counts.sort("count", "base", descending=True)["base"][:20].to_list()


def score(tokens: pl.DataFrame) -> str:
    """`reading` has the right readings, parted by |, or ? where the labeller could not tell."""
    own = (
        [short if each in abbreviations.AS_WRITTEN else prefix + each for each in readings.split("|")]
        for short, prefix, readings in tokens.select("form", "clitics", "reading").rows()
    )
    right = [answer in each for answer, each in zip(tokens["read_as"], own, strict=True)]
    judged = tokens.with_columns(right=pl.Series(right, dtype=pl.Boolean)).filter(EXPANDED)
    untold = len(judged.filter(reading="?"))
    hits, known = judged["right"].sum(), len(judged) - untold
    decided, expanded = tokens.select(decided=DECIDED.mean(), expanded=EXPANDED.mean()).row(0)
    return (
        f"{len(tokens):,} uses, {decided:.1%} decided, {expanded:.1%} expanded; "
        f"right: {hits:,} of {known:,} ({hits / max(known, 1):.1%})"
        + f", and {untold} cannot be told"
        * bool(untold)
    )


def located(library: Library, tokens: pl.DataFrame) -> pl.DataFrame:
    return tokens.hstack(library.locate(tokens["place"].to_numpy()).drop("work"))


def sample(library: Library, name: str, certainties: list[int]) -> Iterator[tuple[str, str]]:
    labels = read_labels(TEST_LABELS if name == "test" else HERE / "abbreviations_development.tsv")
    tokens = located(library, examples.real_uses(library)).join(labels, on=PLACE)
    for certainty in certainties:
        yield f"labelled uses ({name}), certainty {certainty}%", score(read(library, tokens, certainty))


def abbreviated_phrases(library: Library, bases: list[str]) -> str:
    """Spelled-out phrases, abbreviated. Each abbreviation has as many as a twentieth of its real uses."""
    uses, rng = open_uses(library), np.random.default_rng(0)
    found = examples.spelled_out(library, bases).join(uses, on=["base", "clitics"], how="semi")
    found = found.sort("place", "base", "reading").with_columns(lot=rng.random(len(found)))
    sizes = uses.group_by("base").agg(size=pl.len() // 20)
    drawn = found.join(sizes, on="base").filter(pl.col("lot").rank().over("base") <= pl.col("size"))
    short, taken, moved = examples.abbreviated(library, drawn)
    tokens = taken.with_columns(
        place=moved[taken["place"].to_numpy()], form=pl.col("clitics") + pl.col("base")
    )
    return score(read(short, tokens))


def editions(folder: Path) -> str:
    """Ambiguous tokens of one edition, where the other has words with the same letters in their place."""
    scored = []
    for names in (("rashi-a", "rashi-b"), ("sabbath-plain", "sabbath-pointed")):
        pair = [Library.read([folder / f"{name}.json"], lambda _: True) for name in names]
        for one, other in (pair, pair[::-1]):
            spelled = examples.spelled_out(other, list(abbreviations.ambiguous()))
            facing = pl.DataFrame(list(_replaced(one, other)), ["place", "start", "end"], orient="row")
            truth = facing.join(spelled.rename({"place": "start"}), on=["start", "end"])
            truth = truth.group_by("place", "base", "clitics").agg(pl.col("reading").str.join("|"))
            tokens = read(one, open_uses(one)).join(truth, on=["place", "base", "clitics"])
            scored.append(tokens.select("form", "clitics", "read_as", "reading"))
    return score(pl.concat(scored))


def _replaced(one: Library, other: Library) -> Iterator[tuple[int, int, int]]:
    """Each single token of one edition that the other replaces, with the first and last place there."""
    for start, end, other_start, other_end in zip(
        one.text.bounds, one.text.bounds[1:], other.text.bounds, other.text.bounds[1:], strict=False
    ):
        ours = one.forms.gather(one.text.codes[start:end]).to_list()
        theirs = other.forms.gather(other.text.codes[other_start:other_end]).to_list()
        for change, a, b, c, d in SequenceMatcher(None, ours, theirs).get_opcodes():
            if change == "replace" and b - a == 1:
                yield start + a, other_start + c, other_start + d - 1


def marked_share(library: Library) -> str:
    marked = library.forms.filter(library.forms.str.contains(abbreviations.MARKED))
    usual = marked.to_frame("form").join(abbreviations.expand(marked, {}), on="form", how="left")
    tokens = read(library, library.tokens(usual))
    expanded = tokens.select((pl.coalesce("read_as", "expansion", "form") != form).mean()).item()
    return f"{expanded:.1%} of {len(tokens):,}"


def draw(library: Library, bases: list[str], size: int) -> pl.DataFrame:
    """A random sample of real uses to label, with their neighbours and without the model's answer."""
    uses = open_uses(library).filter(pl.col("base").is_in(bases))
    drawn = located(library, uses[np.sort(np.random.default_rng(0).choice(len(uses), size, replace=False))])

    def words(start: int, end: int) -> str:
        return " ".join(library.forms.gather(library.text.codes[max(start, 0) : end]))

    texts = [
        f"{words(each - 12, each)} [{words(each, each + 1)}] {words(each + 1, each + 11)}"
        for each in drawn["place"]
    ]
    return drawn.select(*PLACE, text=pl.Series(texts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    parser.add_argument("--shared", type=Path, default=HERE.resolve().parents[1] / "shared")
    parser.add_argument(
        "--development", action="store_true", help="score the works that settings are chosen on"
    )
    parser.add_argument("--draw", type=int, metavar="N", help="print so many uses to label, and nothing else")
    options = parser.parse_args()
    corpora, use = options.shared / "corpora", "development" if options.development else "test"
    whole = Library.read([options.library], lambda _: True)
    bases = commonest(whole)
    held_out = Library.read([options.library, corpora / "school"], lambda title: works.use_of(title) == use)
    if options.draw:
        print(draw(held_out, bases, options.draw).write_csv(separator="\t", quote_style="never"))
        return
    print("the twenty:", *bases)
    for label, figure in sample(held_out, use, sorted({0, 60, 70, 80, 85, 90, 95, CERTAINTY})):
        print(f"{label}: {figure}")
    uses = read(held_out, open_uses(held_out).filter(pl.col("base").is_in(bases)))
    print(f"all {len(uses):,} real uses: {uses.select(EXPANDED.mean()).item():.1%} expanded")
    for base, share in uses.group_by("base").agg(EXPANDED.mean()).sort("read_as", descending=True).rows():
        print(f"  {base}: {share:.0%}")
    print("spelled-out phrases, abbreviated:", abbreviated_phrases(held_out, bases))
    print("two editions:", editions(corpora / "editions"))
    print("marked tokens expanded, library:", marked_share(whole))
    print(
        "marked tokens expanded, authors/:", marked_share(Library.read([corpora / "authors"], lambda _: True))
    )


if __name__ == "__main__":
    main()
