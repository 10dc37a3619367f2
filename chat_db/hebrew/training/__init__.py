"""Training the root finder from the Bible's morphology, Jastrow's dictionary and generated inflections."""

from pathlib import Path

import numpy as np
import polars as pl

from chat_db.files import save_whole
from chat_db.hebrew.model import WEIGHTS, Model, shipped
from chat_db.hebrew.training import grammar
from chat_db.hebrew.training.examples import examples, root_counts
from chat_db.hebrew.training.fitting import fit
from chat_db.hebrew.training.sources import Sources

_EPOCHS = 3
_RUNS = 3


def learn(sources: Sources) -> Model:
    """A model of the sources: the mean of a few seeded runs, each on generated forms of its own."""
    rules = grammar.build(root_counts(sources))
    runs = [fit(examples(sources, seed), rules, _EPOCHS, seed).weights for seed in range(_RUNS)]
    return Model(rules, np.rint(np.mean(runs, axis=0)).astype(np.int8))


def train(lexicon_folder: Path, output: Path | None = None) -> pl.DataFrame:
    """Learn from a folder of lexical tables and write the weights, by default over the package's own.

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
    }
    return pl.DataFrame({"figure": list(figures), "value": list(figures.values())})
