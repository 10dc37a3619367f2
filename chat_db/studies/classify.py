"""Attribution: learn any label, measure honestly how well that works, then label the texts that lack it."""

from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
import polars as pl
from pydantic import Field, field_validator, model_validator

from chat_db.errors import ChatDbError, did_you_mean
from chat_db.learners import validation
from chat_db.learners.data import Data
from chat_db.learners.models import LEARNERS, Model
from chat_db.learners.network import Networks
from chat_db.learners.validation import NEVER_TESTED, Figure, accuracies, assign_folds, splits
from chat_db.store.sqltext import identifier, literal
from chat_db.studies import holdout, strangers
from chat_db.studies.attribution import attribute
from chat_db.studies.base import Findings, Study, Tables, listing, metrics
from chat_db.studies.classify_exhibits import show
from chat_db.studies.corpus import Corpus
from chat_db.studies.exhibits import Exhibit
from chat_db.studies.inputs import Inputs
from chat_db.studies.predictions import (
    Families,
    figure_row,
    prediction_rows,
    weight_rows,
    with_places,
)

MIN_SAMPLES = 5
MAX_CLASSES = 100
MAX_OWN_PAIR_MODELS = 8  # classes; beyond it, pairs are read from the one model of all classes


@dataclass
class _Trial:
    """One cross-validation."""

    folds: np.ndarray
    scores: np.ndarray  # held out; nan where never tested
    models: list[Model]
    accuracy: Figure
    balanced: Figure

    @property
    def tested(self) -> np.ndarray:
        return np.flatnonzero(self.folds != NEVER_TESTED)


class Classify(Study):
    method = (
        "Each document is a sample, and a long one is cut into several. The learner is tested on five folds, and "
        "nothing, not the vocabulary or its scaling either, is learned from the fold that is tested. Where the label "
        "is constant within authors or works, those are held out whole. Every class weighs the same, and the "
        "intervals come from resampling the held-out groups. A model of all the labelled samples then labels the "
        "others, and a work that is not much nearer to one class than to the rest is given to none."
    )
    limits = (
        "A label can be recognised by anything that goes with it in this corpus: subject, genre, period or edition. "
        "Single samples are often misplaced, so read runs of them and not one. The test for 'none of these' is "
        "weak when there are few candidates and only one shares the work's genre; `verify` is the stricter test."
    )

    label: str
    features: Families = Field(default_factory=lambda: ["function-words", "affixes"])
    learner: str = "svm"
    hold_out: str | None = None
    split: str | None = Field(None, pattern=r"^[1-9][0-9]/[1-9][0-9]$")
    sample_size: int = Field(1000, ge=50)
    top: int = Field(2000, ge=1)

    @field_validator("label", "learner", "hold_out")
    @classmethod
    def _lower(cls, value: str | None) -> str | None:
        return value and value.strip().lower()

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.learner not in LEARNERS:
            raise ValueError(f"There is no learner '{self.learner}'. {did_you_mean(self.learner, LEARNERS)}")
        if self.hold_out == self.label:
            raise ValueError(
                f"The label '{self.label}' cannot be held out: each class must be seen in training"
            )
        if self.split and sum(map(int, self.split.split("/"))) != 100:
            raise ValueError("The two shares of --split must add up to 100, as in 70/30")
        return self

    def default_name(self) -> str:
        return f"classify {self.label}"

    def inputs(self) -> Inputs:
        labels = [self.label, "author", *([self.hold_out] if self.hold_out not in (None, "none") else [])]
        return Inputs(self.where, labels=list(map(str, labels)), families=self.features + strangers.FAMILIES)

    def run(self, corpus: Corpus) -> Findings:
        documents = self._documents(corpus)
        matrix = corpus.matrix(documents, self.features, self.sample_size)
        own = documents.select("document_id", "label", "author", "held")
        samples = with_places(matrix.samples.join(own, on="document_id", maintain_order="left"))
        is_labelled = samples["label"].is_not_null().to_numpy()
        labelled, data = samples.filter(is_labelled), matrix.data[np.flatnonzero(is_labelled)]
        classes = self._classes(labelled)
        y = labelled["label"].replace_strict(classes, range(len(classes))).to_numpy()
        protocol = holdout.protocol(labelled, self.label, self.hold_out)
        folds = self._folds(y, protocol.groups)
        holdout.require_every_class(y, folds, classes)

        with corpus.progress.task("Cross-validating", 4) as advance:
            trial = self._try(data, y, protocol.groups, folds)
            advance(1)
            pairs = self._pairs(data, y, trial, classes)
            advance(1)
            rows, notes = self._figures(trial, y, classes), protocol.notes()
            if protocol.held not in ("none", "blocks", "passage"):
                easy = holdout.protocol(labelled, self.label, "none").groups
                random = self._try(data, y, easy, self._folds(y, easy)).balanced
                rows.append(figure_row("balanced_accuracy_random_split", None, random))
                flattered = ", partly by recognising what it has seen" * (random.value > trial.balanced.value)
                notes.append(f"A random split gives {random.value:.1%}{flattered}.")
            advance(1)
            model = Model(self.learner, self.top, self.seed).fit(data, y)

        finding = (
            f"{self.label.capitalize()} is recognised with a balanced accuracy of {trial.balanced} {protocol.phrase}"
            f"{f' ({self.split})' if self.split else ''}; chance is {1 / len(classes):.0%}."
        )
        learned = trial.balanced.low > 1 / len(classes)
        if not learned:
            finding += " That is not clearly better than chance."
        tested = trial.tested
        chances = validation.held_out_probabilities(trial.scores, y, folds)
        features = matrix.features[model.columns_]
        tables = {
            "predictions": prediction_rows(
                labelled[tested], self.learner, classes, trial.scores[tested], chances[tested], folds[tested]
            ),
            "pair_accuracies": pairs,
            "feature_weights": weight_rows(features, model.weights(), classes, self.learner),
        }
        if isinstance(network := model.estimator_, Networks):
            errors, sentence = self._both_networks(trial, data, y, network)
            rows += errors
            finding += sentence
            tables["feature_weights"] = features[network.kept_].with_columns(
                model=pl.lit(self.learner),
                weight=network.pruned_.relevance_,
                favours=pl.Series(classes).gather(network.pruned_.coef_.argmax(axis=0)),
            )
        if not is_labelled.all():
            scores = model.scores(matrix.data[np.flatnonzero(~is_labelled)])
            chances = validation.probabilities(scores, trial.scores[tested], y[tested])
            guesses = prediction_rows(samples.filter(~is_labelled), self.learner, classes, scores, chances)
            group = pl.coalesce("author", "work") if protocol.held == "author" else pl.col("work")
            judge = strangers.Strangers(corpus, documents.with_columns(group=group), classes)
            one_author_each = labelled.group_by("label").agg(pl.col("author").n_unique())["author"].max() == 1
            hands = (one_author_each and not labelled["author"].has_nulls()) or judge.classes_are_hands()
            answers = attribute(guesses, samples, classes, learned, judge if hands else None)
            tables["predictions"] = pl.concat([tables["predictions"], answers.predictions])
            tables["attributions"] = answers.attributions
            finding += " " + answers.sentence
        if "variants" in self.features:
            notes.append("A short sample lacks most words, so with variants its length can pass for a habit.")
        if len(classes) > MAX_OWN_PAIR_MODELS:
            notes.append("With this many classes, the pairs are read from the one model of all classes.")
        return Findings(finding, tables | {"metrics": metrics(rows)}, notes)

    def _documents(self, corpus: Corpus) -> pl.DataFrame:
        """Witnesses are all kept only if the label tells them apart, as witness or scribe does."""
        per_witness = corpus.documents.group_by("work", "witness").agg(
            pl.col(self.label).drop_nulls().unique().sort().alias(".labels")
        )
        varies = per_witness.filter(pl.col(".labels").list.len() == 1).select(
            (pl.col(".labels").list.first().n_unique().over("work") > 1).any()
        )
        documents = corpus.documents if varies.item() else corpus.one_witness_each()
        held = pl.lit(None) if self.hold_out in (None, "none") else pl.col(str(self.hold_out))
        return documents.select(
            *("document_id", "work", "witness", "passage", "ordinal", "length", "author"),
            label=pl.col(self.label).cast(pl.String),
            held=held.cast(pl.String),
        )

    def _classes(self, labelled: pl.DataFrame) -> list[str]:
        sizes = dict(labelled.group_by("label").len().sort("label").iter_rows())
        if len(sizes) < 2:
            found = f"only the value '{next(iter(sizes))}'" if sizes else "no value"
            raise ChatDbError(
                f"The column {self.label} has {found} in these documents; two or more are needed."
            )
        if len(sizes) > MAX_CLASSES:
            raise ChatDbError(
                f"The column {self.label} has {len(sizes):,} values, and the limit is {MAX_CLASSES}. "
                "Choose some with --where."
            )
        if small := [name for name, size in sizes.items() if size < MIN_SAMPLES]:
            names = listing([f"'{name}' has {sizes[name]}" for name in small])
            others = f"coalesce({identifier(self.label)}::varchar, '') <> {literal(small[0])}"
            raise ChatDbError(
                f"Too few samples: {names}, and a class needs {MIN_SAMPLES}. Add text, lower --sample-size, or "
                f"leave it out with the --where filter {others}"
            )
        return list(sizes)

    def _folds(self, y: np.ndarray, groups: np.ndarray) -> np.ndarray:
        return assign_folds(y, groups, self.seed, int(self.split[-2:]) / 100 if self.split else None)

    def _held_out(self, data: Data, y: np.ndarray, folds: np.ndarray) -> tuple[np.ndarray, list[Model]]:
        """Each sample's scores under the model that did not see it, and those models."""
        scores = np.full((len(y), y.max() + 1), np.nan)
        models = []
        for train, test in splits(folds):
            models.append(Model(self.learner, self.top, self.seed).fit(data[train], y[train]))
            scores[test] = models[-1].scores(data[test])
        return scores, models

    def _try(self, data: Data, y: np.ndarray, groups: np.ndarray, folds: np.ndarray) -> _Trial:
        scores, models = self._held_out(data, y, folds)
        tested = folds != NEVER_TESTED
        measured = accuracies(y[tested], scores[tested].argmax(axis=1), groups[tested], self.seed)
        return _Trial(folds, scores, models, *measured)

    def _pairs(self, data: Data, y: np.ndarray, trial: _Trial, classes: list[str]) -> pl.DataFrame:
        table = []
        for first, second in combinations(range(len(classes)), 2):
            rows = np.flatnonzero((y == first) | (y == second))
            truth, folds = (y[rows] == second).astype(int), trial.folds[rows]
            scores = trial.scores[rows][:, [first, second]]
            if 2 < len(classes) <= MAX_OWN_PAIR_MODELS:
                scores, _ = self._held_out(data[rows], truth, folds)
            truth, guess = truth[folds != NEVER_TESTED], scores[folds != NEVER_TESTED].argmax(axis=1)
            balanced = np.mean([(guess[truth == side] == side).mean() for side in (0, 1)])
            table.append((classes[first], classes[second], (guess == truth).mean(), balanced, len(truth)))
        columns = ["first_class", "second_class", "accuracy", "balanced_accuracy", "samples"]
        return pl.DataFrame(table, schema=columns, orient="row").with_columns(
            model=pl.lit(", ".join(self.features))
        )

    @staticmethod
    def _figures(trial: _Trial, y: np.ndarray, classes: list[str]) -> list[tuple]:
        truth, guess = y[trial.tested], trial.scores[trial.tested].argmax(axis=1)
        return [
            figure_row("balanced_accuracy", None, trial.balanced),
            ("chance", None, 1 / len(classes)),
            figure_row("accuracy", None, trial.accuracy),
            ("largest_class", None, np.bincount(truth).max() / len(truth)),
            ("samples", None, len(truth)),
            *(
                ("recall", name, (guess[truth == number] == number).mean())
                for number, name in enumerate(classes)
            ),
        ]

    @staticmethod
    def _both_networks(trial: _Trial, data: Data, y: np.ndarray, final: Networks) -> tuple[list[tuple], str]:
        """The errors of the network of all inputs and of the pruned one, as in the second paper."""
        wrong: dict[tuple[str, str], list[np.ndarray]] = {}
        for model, parts in zip(trial.models, splits(trial.folds), strict=True):
            for name, rows in zip(("train_error", "error"), parts, strict=True):
                inputs = model.inputs(data[rows])
                both = model.estimator_
                guesses = {
                    "full": both.predict(inputs),
                    "pruned": both.pruned_.predict(inputs[:, both.kept_]),
                }
                for subject, guess in guesses.items():
                    wrong.setdefault((name, f"{subject} network"), []).append(guess != y[rows])
        errors = {key: np.concatenate(parts).mean() for key, parts in wrong.items()}
        everything, kept = len(final.full_.relevance_), len(final.kept_)
        sizes = [("inputs", "full network", everything), ("inputs", "pruned network", kept)]
        return [(*key, error) for key, error in errors.items()] + sizes, (
            f" The network of all {everything} inputs errs on {errors['error', 'full network']:.1%} of the held-out "
            f"samples, and the one pruned to {kept} on {errors['error', 'pruned network']:.1%}."
        )

    def show(self, tables: Tables) -> list[Exhibit]:
        return show(self.label, tables)
