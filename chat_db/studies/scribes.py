"""The first paper's Problem 3: from which witness is this fragment?"""

from typing import Literal

import numpy as np
import polars as pl
from pydantic import Field, field_validator

from chat_db.errors import ChatDbError
from chat_db.learners import validation
from chat_db.learners.habits import HabitBayes
from chat_db.studies import holdout
from chat_db.studies.base import Findings, Study, Tables, listing, metrics
from chat_db.studies.corpus import Corpus
from chat_db.studies.exhibits import Exhibit, Shares, Table
from chat_db.studies.fragments import assign, of_another_text
from chat_db.studies.inputs import Inputs
from chat_db.studies.predictions import (
    confusion,
    figure_row,
    figures,
    prediction_rows,
    strongest_features,
    weight_rows,
    with_places,
)
from chat_db.studies.spellings import ByEntropy, ByVariants, Choice

MIN_PASSAGES = 5
WHOLE = 10**9  # a sample size that leaves every document whole
MIN_SPELLINGS = 5  # occurrences of chosen forms that a fragment needs


class Scribes(Study):
    method = (
        "Only passages that several witnesses have are used, and all witnesses of a passage stay in one fold. With "
        "forms, those that occur often enough are ranked by H', which is high for a form that the witnesses of one "
        "passage use unevenly, and Naive Bayes learns from the top ones (after Koppel, Mughaz and Akiva). With "
        "variants, it learns which spelling of each word a scribe prefers, and is tested on texts that it has not "
        "seen. Ranking, grouping and smoothing come from the training passages alone, and the probabilities are "
        "calibrated on the held-out ones."
    )
    limits = (
        "A fragment's probability assumes that it comes from one of these witnesses. One from another manuscript "
        "goes to the witness that spells most like it. The habits of a modern transcriber count as the scribe's."
    )

    features: Literal["forms", "variants"] = "forms"
    hold_out: str | None = None
    min_count: int = Field(10, ge=1)
    top: int = Field(200, ge=2)

    @field_validator("hold_out")
    @classmethod
    def _column(cls, name: str | None) -> str | None:
        """The witnesses of a passage always stay together, so passages are the least that is held out."""
        return "passage" if name == "none" else name and name.lower()

    def default_name(self) -> str:
        return "scribes" if self.features == "forms" else "scribes by variants"

    def inputs(self) -> Inputs:
        labels = [self.hold_out] if self.hold_out else []
        return Inputs(self.where, labels=labels, families=[self.features, "words"], witnessed=True)

    def run(self, corpus: Corpus) -> Findings:
        shared, fragments, notes = self._documents(corpus)
        matrix = corpus.matrix(pl.concat([shared, fragments]), [self.features], WHOLE)
        samples = with_places(matrix.samples).with_columns(label="witness")
        known = samples.head(len(shared))
        classes = known["label"].unique().sort().to_list()
        y = known["label"].replace_strict(classes, range(len(classes))).to_numpy()
        passages = known.select(pl.struct("work", "passage").rank("dense")).to_series().to_numpy()
        folds, protocol = self._folds(shared, y, passages)
        holdout.require_every_class(y, folds, classes)
        chooser = (
            ByEntropy(corpus, matrix, self.min_count, self.top)
            if self.features == "forms"
            else ByVariants(corpus, matrix, known)
        )

        def learn(rows: np.ndarray) -> tuple[HabitBayes, Choice, np.ndarray]:
            choice = chooser.choose(known[rows])
            counts = matrix.counts[:, choice.columns].toarray()
            return (
                HabitBayes(choice.groups, self.seed).fit(counts[rows], y[rows], passages[rows]),
                choice,
                counts,
            )

        scores, misfits = np.zeros((len(y), len(classes))), np.zeros(len(y))
        with corpus.progress.task("Cross-validating", len(validation.splits(folds))) as advance:
            for train, test in validation.splits(folds):
                model, _, counts = learn(train)
                scores[test], misfits[test] = model.scores(counts[test]), model.misfit(counts[test])
                advance(1)
        accuracy, balanced = validation.accuracies(y, scores.argmax(axis=1), passages, self.seed)
        model, choice, counts = learn(np.arange(len(y)))
        chances = validation.held_out_probabilities(scores, y, folds)
        used = matrix.features[choice.columns]
        tables = {
            "predictions": prediction_rows(known, self.features, classes, scores, chances, folds),
            "feature_weights": weight_rows(used, model.weights(), classes, self.features),
            "metrics": metrics(
                [
                    figure_row("accuracy", None, accuracy),
                    figure_row("balanced_accuracy", None, balanced),
                    ("chance", None, 1 / len(classes)),
                    ("samples", None, len(y)),
                    ("features", None, len(used)),
                ]
            ),
        }
        finding = (
            f"A passage is given to the right one of {len(classes)} witnesses in {accuracy} of cases, {protocol}; "
            f"chance is {1 / len(classes):.0%}."
        )
        if len(fragments):
            found = counts[len(y) :]
            chances = validation.probabilities(model.scores(found), scores, y)
            doubts: list[tuple[np.ndarray, str]] = [
                (np.full(len(found), balanced.low <= 1 / len(classes)), "the witnesses are not told apart"),
                (found.sum(axis=1) < MIN_SPELLINGS, "it has too few telling spellings"),
                (of_another_text(corpus, fragments, shared), "it is of another text; try --features variants")
                if self.features == "forms"
                else (model.misfit(found) > np.quantile(misfits, 0.975), "its spellings fit no witness"),
            ]
            guesses = prediction_rows(samples.tail(len(found)), self.features, classes, chances, chances)
            assigned, sentence = assign(fragments, guesses, found, chances, doubts, model, used, classes)
            for name, rows in assigned.items():
                tables[name] = pl.concat([tables[name], rows]) if name in tables else rows
            finding += " " + sentence
            notes.append(self.limits)
        return Findings(finding, tables, notes)

    def _documents(self, corpus: Corpus) -> tuple[pl.DataFrame, pl.DataFrame, list[str]]:
        """The passages that several witnesses share, and the fragments: documents without a witness."""
        documents = corpus.documents.filter(pl.col("length") > 0)
        named = documents.drop_nulls("witness")
        shared = named.drop_nulls("passage").filter(pl.col("witness").n_unique().over("work", "passage") > 1)
        if shared.is_empty():
            raise ChatDbError(
                "No passage has two witnesses. Give the files of one `work` each a `witness` in metadata.csv, and "
                "see that they name their passages alike: by TEI ids, headings or a `passage` column."
            )
        sizes = dict(
            shared.group_by("witness")
            .agg(pl.struct("work", "passage").n_unique())
            .sort("witness")
            .iter_rows()
        )
        if few := [f"'{name}' has {size}" for name, size in sizes.items() if size < MIN_PASSAGES]:
            raise ChatDbError(
                f"Too few shared passages: {listing(few)}, and a witness needs {MIN_PASSAGES}. "
                "Add passages, or leave the witness out with --where."
            )
        notes = []
        if len(named) > len(shared):
            notes.append(
                f"{len(named) - len(shared):,} documents were left out: no other witness has their passage."
            )
        if shared.group_by("work").agg(pl.col("witness").unique().sort())["witness"].n_unique() > 1:
            notes.append(
                "The works do not all have the same witnesses, so a passage's text alone narrows the choice and "
                "the accuracy is flattered. Study one work at a time with --where."
            )
        return shared, documents.filter(pl.col("witness").is_null()), notes

    def _folds(self, shared: pl.DataFrame, y: np.ndarray, passages: np.ndarray) -> tuple[np.ndarray, str]:
        """Five folds by passage; for variants, a fold per text: a work, or a division such as a tractate."""
        division = pl.col("passage").str.extract(r"^(.*)[.,:/ ]")
        options = [pl.col("work"), pl.struct("work", division)] if self.features == "variants" else []
        for option in [pl.col(self.hold_out).cast(pl.String).fill_null("")] if self.hold_out else options:
            texts = shared.select(option.rank("dense")).to_series().to_numpy().astype(int) - 1
            whole_passages = len(set(zip(passages, texts, strict=True))) == len(set(passages))
            if whole_passages and all(len(set(texts[y == label])) > 1 for label in set(y)):
                count = texts.max() + 1
                folds = texts if count <= validation.FOLDS else validation.assign_folds(y, texts, self.seed)
                return folds, f"with each {self.hold_out or 'text'} held out, of {count}"
        if self.hold_out:
            raise ChatDbError(
                f"'{self.hold_out}' cannot be held out: it must be the same in all witnesses of a passage, and each "
                "witness must have two of its values."
            )
        return validation.assign_folds(y, passages, self.seed), "with passages held out"

    def show(self, tables: Tables) -> list[Exhibit]:
        measures = {
            "accuracy": "Accuracy",
            "balanced_accuracy": "Balanced accuracy",
            "chance": "Chance level",
        }
        exhibits: list[Exhibit] = [Table("How well the witnesses are told apart", figures(tables, measures))]
        weights = tables["feature_weights"]
        if len(answers := tables["attributions"]):
            deciding = weights.group_by(questioned=pl.col("model").str.strip_prefix("fragment ")).agg(
                features="feature"
            )
            best = (
                answers.filter(pl.col("share").rank("ordinal", descending=True).over("questioned") == 1)
                .join(deciding, on="questioned", how="left", maintain_order="left")
                .select(
                    pl.col("questioned").alias("fragment"),
                    "answer",
                    pl.col("candidate").alias("nearest"),
                    pl.col("share").alias("probability"),
                    "reason",
                    "features",
                )
            )
            shares = answers.select(label="questioned", part="candidate", value="share")
            exhibits += [
                Table("Fragments, with the spellings that decided", best, family="forms"),
                Shares(
                    "fragments",
                    "The witness of each fragment",
                    shares,
                    x_label="Probability, if it is one of these",
                ),
            ]
        return [
            *exhibits,
            *confusion(tables["predictions"], "Where the held-out passages of each witness went", "witness"),
            strongest_features(
                weights.filter(model=self.features), "The spellings that mark each witness", "witness"
            ),
        ]
