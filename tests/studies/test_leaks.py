"""Nothing is learned from the fold that is tested.

So what is predicted for a held-out sample cannot depend on the other samples of its fold. Each check garbles
those, and looks whether the prediction moved. The planted leaks show that the checks can fail.
"""

import random

import numpy as np
import polars as pl
import pytest
from scipy import sparse

from chat_db import Warehouse
from chat_db.demo import words
from chat_db.learners import unmasking
from chat_db.learners.preparation import Direction, Vocabulary
from chat_db.learners.validation import CrossValidation
from chat_db.studies import study_class
from chat_db.studies.core import runs
from chat_db.studies.scribes import run as scribes
from tests.support import ingest_rows

CLASSIFY = {"label": "work", "where": "witness is null", "top": 15, "sample_size": 50}
STUDIES = {
    **{
        each: ("classify", CLASSIFY | {"learner": each})
        for each in ("svm", "winnow", "bayes", "delta", "ann")
    },
    "triangulate": ("triangulate", {"works": ["a", "b", "c"], "sample_size": 50}),
    "forms": ("scribes", {"where": "work = 'm'", "top": 8, "min_count": 3}),
    "variants": ("scribes", {"where": "work = 'm'", "features": "variants"}),
    "words": ("scribes", {"where": "work = 'm'", "features": "words", "top": 8}),
}
SPELLINGS = [each for pair in words.SPELLINGS for each in pair]


def text(style, seed, vocabulary):
    weights = random.Random(style)
    return " ".join(
        random.Random(seed).choices(vocabulary, [1 + 2 * weights.random() for _ in vocabulary], k=60)
    )


def stock(folder, garbled=()):
    """Garbled passages have as many words as before, of few kinds."""
    lines = [{"work": work, "passage": n} for work in "abc" for n in range(20)]
    lines += [{"work": "m", "witness": witness, "passage": n} for witness in "xyz" for n in range(20)]
    for line in lines:
        style, vocabulary = (
            line.get("witness", line["work"]),
            SPELLINGS if "witness" in line else words.PARTICLES[:40],
        )
        if (line["work"], str(line["passage"])) in garbled:
            vocabulary = random.Random(style).sample(vocabulary + words.PARTICLES[40:], 4)
        line["text"] = text(style, str(line), vocabulary)
    return ingest_rows(Warehouse(folder / "warehouse"), folder / "texts", lines)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return stock(tmp_path_factory.mktemp("plain"))


def moves_with_its_fold(name, plain, folder):
    kind, options = STUDIES[name]

    def first_fold(warehouse):
        predictions = runs.compute(warehouse.database, study_class(kind).parse(options))["predictions"]
        return predictions.filter(model=predictions["model"][0], fold=0).select(
            "work", "passage", "predicted", "score"
        )

    before = first_fold(plain)
    watched = before.select("work", "passage").row(0)
    is_watched = (pl.col("work") == watched[0]) & (pl.col("passage") == watched[1])
    after = first_fold(stock(folder, set(before.filter(~is_watched).select("work", "passage").rows())))
    assert after.select("work", "passage").equals(before.select("work", "passage"))
    assert before["score"].null_count() == 0 and not after.equals(before)
    return not np.allclose(
        after.filter(is_watched)["score"], before.filter(is_watched)["score"], rtol=0, atol=1e-9
    )


@pytest.mark.parametrize("name", STUDIES)
def test_a_prediction_owes_nothing_to_its_fold(name, plain, tmp_path):
    assert not moves_with_its_fold(name, plain, tmp_path)


@pytest.mark.parametrize("leak", ["vocabulary", "scaling", "ranking", "calibration"])
def test_a_planted_leak_is_caught(leak, plain, tmp_path, monkeypatch):
    seen = {}
    start, choose, scale, chooser = (
        CrossValidation.__init__,
        Vocabulary.fit,
        Direction.fit,
        scribes.by_frequency,
    )

    def started(self, fit, X, y, folds, *_):
        seen.update(X=X, y=y)
        start(self, fit, X, y, folds)

    def chosen(self, X, y):
        seen["columns"] = choose(self, *((seen["X"], seen["y"]) if leak == "vocabulary" else (X, y))).columns_
        return self

    monkeypatch.setattr(CrossValidation, "__init__", started)
    monkeypatch.setattr(Vocabulary, "fit", chosen)
    if leak == "scaling":
        monkeypatch.setattr(
            Direction, "fit", lambda self, *_, **__: scale(self, seen["X"][:, seen["columns"]])
        )
    elif leak == "ranking":
        monkeypatch.setattr(
            scribes, "by_frequency", lambda *given: chooser(*given[:-1], np.arange(len(given[-2])))
        )
    elif leak == "calibration":
        monkeypatch.setattr(CrossValidation, "probabilities", lambda self: self.calibration()(self.scores))
    assert moves_with_its_fold("forms" if leak == "ranking" else "svm", plain, tmp_path)


def test_unmasking_learns_from_the_training_samples_alone():
    rng = np.random.default_rng(0)
    frequencies, signs = rng.poisson(rng.uniform(1, 3, 60), (40, 60)) * 1.0, np.tile([1, -1], 20)
    training = np.array([np.arange(30), np.arange(10, 40)])
    garbled = frequencies.copy()
    garbled[31:] = rng.poisson(rng.uniform(0, 30, 60), (9, 60))
    before, after = (
        unmasking.eliminate(sparse.csr_array(each), signs, training, 20, 2, 5)
        for each in (frequencies, garbled)
    )
    for name in ("columns", "last_round", "last_weight"):
        assert np.array_equal(getattr(before, name)[0], getattr(after, name)[0])
        assert not np.array_equal(getattr(before, name)[1], getattr(after, name)[1])
    assert np.array_equal(before.scores[0, :31], after.scores[0, :31])


def test_unmasking_is_scored_on_samples_that_it_did_not_train_on(monkeypatch):
    def memorise(frequencies, signs, training, words, drop, rounds):
        """Right on exactly the samples that it is given."""
        scores = np.array([np.where(np.isin(np.arange(len(signs)), own), signs, -signs) for own in training])
        nothing = np.zeros((len(training), 1), int)
        return unmasking.Elimination(nothing, nothing, nothing, scores[..., None].repeat(rounds, axis=2))

    monkeypatch.setattr(unmasking, "eliminate", memorise)
    curve = unmasking.unmask(*(unmasking.Side(sparse.csr_array((size, 1))) for size in (23, 40)))
    assert (curve.accuracy.max(), curve.train_accuracy.min()) == (0, 1)
