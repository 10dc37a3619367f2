"""The first paper's Problem 1: does a work differ from a candidate throughout, or in a few words only?"""

from typing import Self

import numpy as np
import polars as pl
from pydantic import Field, model_validator

from chat_db.errors import ChatDbError
from chat_db.learners.unmasking import Side, unmask
from chat_db.studies.base import Findings, Study, Tables, listing, metric, metrics
from chat_db.studies.corpus import Corpus, Matrix
from chat_db.studies.exhibits import Curves, Exhibit, Table
from chat_db.studies.inputs import Inputs

MIN_SAMPLES = 10  # two to a fold
FAIR_SAMPLES = 20  # a shorter candidate does not drag every curve down to its own size
MAX_SAMPLES = 150
CLEAR_GAP = 0.05


def sides(matrix: Matrix, documents: pl.DataFrame) -> dict[str, Side]:
    """Each work's running samples, with the documents that each sample begins and ends in."""
    result = {}
    for (work,), own in documents.group_by("work", maintain_order=True):
        rows = matrix.rows(pl.col("work") == work)
        first, length = matrix.samples[rows].select("first_position", "length").to_numpy().T
        spans = np.searchsorted(
            own["length"].cum_sum().to_numpy(), np.column_stack([first, first + length - 1])
        )
        result[work] = Side(matrix.frequencies[rows], spans)
    return result


def standing_apart(means: dict[str, float]) -> tuple[list[str], float]:
    """The lowest candidates, if a clear gap parts them from at least as many others, and that gap."""
    ranked = sorted(means, key=lambda name: means[name])
    gaps = np.diff([means[name] for name in ranked])[: min(len(ranked) // 2, 6)]
    if len(ranked) < 3 or gaps.max() < CLEAR_GAP:
        return [], 0.0
    return ranked[: gaps.argmax() + 1], float(gaps.max())


class Unmask(Study):
    method = (
        "Both works are cut into running samples of equal length, and equally many are drawn from each. Balanced "
        "Winnow learns to tell them apart by the most frequent words that are no content words. The words that "
        "weigh most are dropped and it learns again, round after round. Accuracy is measured on five contiguous "
        "held-out blocks and averaged over repeated draws; vocabulary, scaling and dropped words come from the "
        "training blocks alone (after Koppel, Mughaz and Akiva)."
    )
    limits = (
        "Some candidate always comes first, even if the author is not among them. A shared subject or genre also "
        "makes a curve fall, and a change of genre can keep one author's curve high. Curves are comparable only "
        "within one study."
    )

    work: str
    against: list[str] = Field(default_factory=list)
    sample_size: int = Field(500, ge=50)
    words: int = Field(130, ge=2)
    drop: int = Field(5, ge=1)
    rounds: int = Field(10, ge=2)
    repeats: int = Field(5, ge=1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.work in self.against:
            raise ValueError(f"'{self.work}' cannot be set against itself")
        if self.drop * (self.rounds - 1) >= self.words:
            raise ValueError(
                f"Dropping {self.drop} words a round leaves none of {self.words} for the last round"
            )
        return self

    def default_name(self) -> str:
        return f"unmask {self.work}"

    def inputs(self) -> Inputs:
        return Inputs(
            self.where, [self.work, *self.against] if self.against else None, families=["function-words"]
        )

    def run(self, corpus: Corpus) -> Findings:
        corpus.require_work(self.work)
        documents, notes = self._long_enough(corpus.one_witness_each())
        matrix = corpus.matrix(documents, ["function-words"], self.sample_size, whole_works=True)
        candidates = sides(matrix, documents)
        questioned = candidates.pop(self.work)
        # Accuracy grows with the number of samples, so every curve is given the same number.
        fair = [len(side) for side in candidates.values() if len(side) >= FAIR_SAMPLES]
        size = min(len(questioned), MAX_SAMPLES, *(fair or map(len, candidates.values())))
        short = [name for name, side in candidates.items() if len(side) < size]
        settings = self.model_dump(include={"words", "drop", "rounds", "repeats", "seed"})
        curves, dropped, rows = [], [], []
        with corpus.progress.task("Unmasking", len(candidates)) as advance:
            for name, side in candidates.items():
                curve = unmask(questioned, side, samples=size, **settings)
                curves += [
                    (self.work, name, step, *pair)
                    for step, pair in enumerate(zip(curve.accuracy, curve.train_accuracy, strict=True))
                ]
                dropped.append(
                    matrix.features[curve.dropped].with_columns(
                        model=pl.lit(name),
                        round=np.arange(len(curve.dropped)) // self.drop,
                        weight=np.abs(curve.weights),
                        favours=pl.Series(
                            [self.work if w > 0 else name for w in curve.weights], dtype=pl.String
                        ),
                    )
                )
                rows += [
                    ("mean_accuracy", name, curve.accuracy.mean()),
                    ("fall", name, curve.accuracy[0] - curve.accuracy[-1]),
                    ("samples", name, min(size, len(side))),
                ]
                advance(1)
        columns = ["questioned", "candidate", "round", "accuracy", "train_accuracy"]
        tables = {
            "unmasking_curves": pl.DataFrame(curves, schema=columns, orient="row"),
            "feature_weights": pl.concat(dropped),
            "metrics": metrics(rows),
        }
        notes.insert(
            0,
            "First place alone is no attribution: some candidate always comes first, and a shared subject also "
            "makes a curve fall. `chat-db verify` weighs the evidence.",
        )
        means = self._comparable(tables)
        finding = self._finding(means)
        if short:
            finding = f"Among the candidates of full length: {finding}"
            if lower := [
                name for name in short if metric(tables, "mean_accuracy")[name] < min(means.values())
            ]:
                finding += f" Lower still, but too short to compare with these: {listing(lower)}."
            notes.append(
                f"Shorter than the other candidates: {listing(short)}. A short work is harder to tell apart for "
                "that reason alone. `chat-db verify` allows for length."
            )
        return Findings(finding, tables, notes)

    def _long_enough(self, documents: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
        needed = MIN_SAMPLES * self.sample_size
        lengths = dict(
            documents.group_by("work", maintain_order=True).agg(pl.col("length").sum()).iter_rows()
        )
        for work in [self.work, *self.against]:
            if lengths[work] < needed:
                raise ChatDbError(
                    f"'{work}' is too short to unmask: it has {lengths[work]:,} words and needs {needed:,}."
                )
        short = [work for work, length in lengths.items() if length < needed]
        if len(lengths) - len(short) < 2:
            raise ChatDbError(
                f"There is no other work of at least {needed:,} words to set '{self.work}' against."
            )
        notes = [f"Left out, with under {needed:,} words: {listing(short)}."] if short else []
        return documents.filter(~pl.col("work").is_in(short)), notes

    @staticmethod
    def _comparable(tables: Tables) -> dict[str, float]:
        """The mean accuracies of the curves that have the full number of samples."""
        samples = metric(tables, "samples")
        means = metric(tables, "mean_accuracy")
        return {str(name): mean for name, mean in means.items() if samples[name] == max(samples.values())}

    def _finding(self, means: dict[str, float]) -> str:
        apart, gap = standing_apart(means)
        if apart:
            return (
                f"{self.work} is hardest to tell from {listing(apart)}: mean accuracy "
                f"{listing([f'{means[name]:.2f}' for name in apart])}, at least {gap:.2f} under every other candidate."
            )
        lowest = min(means, key=lambda name: means[name])
        figure = f"{self.work} is told from {lowest} with a mean accuracy of {means[lowest]:.2f}"
        if len(means) < 3:
            return f"{figure}. It takes more candidates to say whether that is low."
        return f"No candidate stands apart. {figure}, and the next are close behind."

    def show(self, tables: Tables) -> list[Exhibit]:
        curves = tables["unmasking_curves"]
        first_words = (
            tables["feature_weights"].group_by(candidate="model").agg(features=pl.col("feature").head(5))
        )
        ranking = (
            curves.group_by("candidate")
            .agg(
                pl.col("accuracy").mean().alias("mean accuracy"),
                pl.col("accuracy").first().alias("first round"),
                pl.col("accuracy").last().alias("last round"),
            )
            .join(first_words, on="candidate", how="left")
            .sort("mean accuracy", "candidate")
        )
        ordered = ranking.select("candidate").join(curves, on="candidate", maintain_order="left_right")
        panels = {"accuracy": "On held-out samples", "train_accuracy": "On training samples, as in the paper"}
        lines = pl.concat(
            ordered.select(panel=pl.lit(title), series="candidate", x="round", y=column)
            for column, title in panels.items()
        )
        by_round = (
            ranking.head(3)
            .select("candidate")
            .join(
                tables["feature_weights"], left_on="candidate", right_on="model", maintain_order="left_right"
            )
            .group_by("candidate", "round", maintain_order=True)
            .agg(features="feature")
        )
        return [
            Curves(
                "curves",
                f"Unmasking {self.work}: the lower a curve falls, the more alike the works",
                lines,
                x_label=f"Round ({self.drop} words dropped in each)",
                y_label="Accuracy of telling the two works apart",
                highlight=standing_apart(self._comparable(tables))[0],
                chance=0.5,
            ),
            Table(
                "Candidates, lowest first, with the words that told them apart", ranking, rows_in_terminal=40
            ),
            Table("Words dropped in each round, for the lowest candidates", by_round, rows_in_terminal=0),
        ]
