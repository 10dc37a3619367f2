"""What every study with classes does: it cross-validates on the labelled samples, and guesses the others."""

from collections.abc import Callable

import numpy as np
import polars as pl
from scipy import sparse

from chat_db.errors import ChatDbError
from chat_db.learners.accuracy import accuracies
from chat_db.learners.validation import NEVER_TESTED, CrossValidation
from chat_db.studies.core.findings import Findings

PLACE = ["document_id", "sample", "work", "passage", "place"]


class Experiment:
    """`samples` have a `label`, which is null where it is unknown. `model` names the rows of the results."""

    def __init__(self, model: str, samples: pl.DataFrame, X: sparse.csr_array, findings: Findings) -> None:
        samples = samples.with_columns(place=pl.int_range(1, pl.len() + 1).over("work", "witness"))
        labelled = samples["label"].is_not_null().to_numpy()
        self.model, self.findings = model, findings
        self.known, self.X = samples.filter(labelled), X[labelled]
        self.unknown, self.X_unknown = samples.filter(~labelled), X[~labelled]
        self.classes: list[str] = self.known["label"].unique().sort().to_list()
        self.y = self.known["label"].rank("dense").to_numpy().astype(int) - 1
        self.lengths = self.known["length"].to_numpy()
        self.chance = 1 / len(self.classes)

    def validate(
        self, fit: Callable, folds: np.ndarray, groups: np.ndarray, seed: int, each: Callable = map
    ) -> None:
        """Refuses a class that some fold would have to test without having learned it, or that none tests."""
        for number, name in enumerate(self.classes):
            if len(np.unique(folds[self.y == number])) < 2:
                raise ChatDbError(
                    f"The class '{name}' cannot be parted into texts to learn from and texts to test on: all its "
                    "samples must stay together. Add another text of it, or leave it out with --where."
                )
        self.validation = found = CrossValidation(fit, self.X, self.y, folds, each)
        self.truth, self.guess = self.y[found.tested], found.scores[found.tested].argmax(axis=1)
        self._groups, self._seed = groups[found.tested], seed
        self.count_only(self.classes)
        self.is_learned = self.balanced.low > self.chance

    def count_only(self, classes: list[str]) -> None:
        """Sets the accuracies to those of the held-out samples of some classes."""
        rows = np.isin(self.classes, classes)[self.truth]
        self.accuracy, self.balanced = accuracies(
            self.truth[rows], self.guess[rows], self._groups[rows], self._seed
        )
        self.counted = self.truth[rows]

    def add_held_out(self) -> None:
        found = self.validation
        rows = self._predictions(self.known, found.scores, found.probabilities())
        self.findings.add("predictions", rows[found.tested], fold=found.folds[found.tested])

    def add_accuracies(self) -> None:
        self.findings.measure("balanced_accuracy", None, *self.balanced)
        self.findings.measure("chance", None, self.chance)
        self.findings.measure("accuracy", None, *self.accuracy)
        self.findings.measure("samples", None, len(self.counted))

    def guesses(self, scores: np.ndarray) -> pl.DataFrame:
        """Rows of `predictions` for the unlabelled samples."""
        return self._predictions(self.unknown, scores, self.validation.calibration()(scores))

    def _predictions(self, samples: pl.DataFrame, scores: np.ndarray, chances: np.ndarray) -> pl.DataFrame:
        return samples.select(*PLACE, actual="label").with_columns(
            model=pl.lit(self.model),
            predicted=pl.Series(self.classes).gather(scores.argmax(axis=1)),
            score=pl.Series(chances.max(axis=1)).fill_nan(None),
        )

    def add_pair(self, model: str, pair: list[int], scores: np.ndarray) -> None:
        """How well the held-out scores tell two classes apart."""
        rows = np.isin(self.y, pair) & (self.validation.folds != NEVER_TESTED)
        right = scores[rows][:, pair].argmax(axis=1) == (self.y[rows] == pair[1])
        balanced = np.mean([right[self.y[rows] == each].mean() for each in pair])
        names = {"model": model, "first_class": self.classes[pair[0]], "second_class": self.classes[pair[1]]}
        figures = {"accuracy": right.mean(), "balanced_accuracy": balanced, "samples": len(right)}
        self.findings.add("pair_accuracies", None, **names, **figures)

    def add_attribution(self, text: str, shares: np.ndarray, samples: int, answer: str, reason: str) -> None:
        rows = pl.DataFrame({"candidate": self.classes, "share": shares, "samples": samples})
        self.findings.add(
            "attributions", rows, model=self.model, questioned=text, answer=answer, reason=reason
        )

    def add_weights(self, features: pl.DataFrame, weights: np.ndarray) -> None:
        """For each class, the features that speak for it most."""
        for name, own in zip(self.classes, weights, strict=True):
            self.findings.add("feature_weights", strongest(features, own, 25), model=self.model, favours=name)


def strongest(features: pl.DataFrame, weights: np.ndarray, count: int) -> pl.DataFrame:
    best = np.argsort(-weights, kind="stable")[: min(count, (weights > 0).sum())]
    return features[best].with_columns(weight=weights[best])


def overruled(guesses: pl.DataFrame, where: np.ndarray, answer: str) -> pl.DataFrame:
    kept = pl.when(pl.Series(~where))
    predicted = kept.then("predicted").otherwise(pl.lit(answer))
    return guesses.with_columns(predicted=predicted, score=kept.then("score"))
