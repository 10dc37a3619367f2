"""Training the root finder from the Bible's morphology, Jastrow's dictionary and generated inflections."""

from pathlib import Path

import numpy as np
import polars as pl

from chat_db import digests
from chat_db.cards import Card, checksums
from chat_db.files import save_whole
from chat_db.hebrew.model import WEIGHTS, Model, shipped
from chat_db.hebrew.morphology import parse
from chat_db.hebrew.training import grammar
from chat_db.hebrew.training.examples import examples, root_counts
from chat_db.hebrew.training.fitting import fit
from chat_db.hebrew.training.sources import TABLES, Sources
from chat_db.hebrew.wordlists import DATA

_EPOCHS = 3
_RUNS = 3
CREDIT = (
    "The morphology of the Open Scriptures Hebrew Bible project (CC BY 4.0), and Jastrow's dictionary as digitised by "
    "Sefaria (public domain). The word lists are model-labelled."
)


def analysis() -> str:
    """A digest of the word lists, and of the code that makes examples and features of them."""
    modules = ["affixes", "features", "letters", "lookup", "readings", "reviewed", "spelling", "wordlists"]
    modules += [f"training/{name}" for name in ("examples", "fitting", "grammar", "inflections", "sources")]
    lists = [path for path in sorted(DATA.glob("*.txt")) if "abbreviations" not in path.name]
    return digests.of_code(*(f"hebrew/{name}.py" for name in modules), *lists)


def learn(sources: Sources) -> Model:
    """A model of the sources: the mean of a few seeded runs, each on generated forms of its own."""
    rules = grammar.build(root_counts(sources))
    runs = [fit(examples(sources, seed), rules, _EPOCHS, seed).weights for seed in range(_RUNS)]
    return Model(rules, np.rint(np.mean(runs, axis=0)).astype(np.int8))


def _held_out(sources: Sources) -> dict[str, int]:
    """On a tenth of Jastrow's Aramaic lemmas, by a model that is learned without them."""
    rest, gold = sources.hold_out(0)
    forms = gold.filter(pl.col("root_norm").str.len_chars() == 3).group_by("form").agg("root_norm")
    stems = parse(forms["form"], learn(rest))
    right = [stem in roots for stem, roots in zip(stems["stem"], forms["root_norm"], strict=True)]
    return {"held-out forms": len(right), "held-out forms with the right root": sum(right)}


def train(lexicon_folder: Path, output: Path | None = None) -> pl.DataFrame:
    """Learn from a folder of lexical tables, and write the weights and their card, by default over the package's own.

    Returns a few figures of the model, as `figure` and `value`.
    """
    sources = Sources.read(lexicon_folder)
    output = output or WEIGHTS
    model = learn(sources)
    save_whole(model.save, output)
    shipped.cache_clear()
    figures = {
        "biblical forms": len(sources.bible_words),
        "rabbinic forms": len(sources.jastrow_words),
        "roots": len(np.unique(model.grammar.core_roots)),
        "weights": int(np.count_nonzero(model.weights)),
        "bytes": output.stat().st_size,
    } | _held_out(sources)
    inputs = checksums(lexicon_folder / f"{name}.tsv" for name in TABLES)
    card = Card(
        "chat-db train stems LEXICON", CREDIT, 0, inputs, analysis(), checksums([output]), figures, []
    )
    card.write(Card.beside(output))
    return pl.DataFrame({"figure": list(figures), "value": list(figures.values())})
