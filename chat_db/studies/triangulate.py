"""The first paper's Problem 2: learn two works, see where the third goes, and do so for each of the three."""

from itertools import combinations
from typing import Self

import numpy as np
import polars as pl
from pydantic import Field, model_validator

from chat_db.errors import ChatDbError
from chat_db.learners import validation
from chat_db.learners.data import commonest
from chat_db.learners.novelty import CHUNK
from chat_db.learners.triangle import Vote, angles, vote
from chat_db.learners.unmasking import unmask
from chat_db.learners.validation import Figure, wilson
from chat_db.studies import holdout
from chat_db.studies.base import Findings, Study, Tables, listing, metric, metrics
from chat_db.studies.corpus import Corpus, Matrix, id_list
from chat_db.studies.exhibits import Exhibit
from chat_db.studies.inputs import Inputs
from chat_db.studies.predictions import (
    figure_row,
    prediction_rows,
    weight_rows,
    with_places,
)
from chat_db.studies.triangulate_exhibits import SURVIVES, WITH_AFFIXES, show
from chat_db.studies.unmask import MAX_SAMPLES, MIN_SAMPLES, sides

FEATURES = {"words": ["function-words"], WITH_AFFIXES: ["function-words", "affixes"]}
TOP = 200
REPEATS = 5
MARGIN = 0.2  # of the way between two works; nearer than that to one, the third is with it and not between
SHOWN_SHARED = 100


def _pair(first: str, second: str) -> str:
    return f"{first} / {second}"


class Triangulate(Study):
    method = (
        "For each pair of works, Balanced Winnow learns to tell their passages apart by the commonest words that are "
        "no content words, and again with grammatical affixes added. Each model is tested on contiguous held-out "
        "blocks, learns from equally many passages of both works, and then sorts the passages of the third. A work "
        "lies between the others if most passages of each of them go to it (after Koppel, Mughaz and Akiva), if "
        "under their own model it falls well inside the space between them, and if they differ from it in opposite "
        "ways: the triangle of their distances, by all features or by affixes, is obtuse at that work."
    )
    limits = (
        "Lying between is not a date. The middle work may have come between the others, may have drawn on both, or "
        "may only mix their languages or subjects. Works that can be told apart need not have different authors."
    )

    works: list[str] = Field(min_length=3, max_length=3)
    sample_size: int = Field(500, ge=50)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(set(self.works)) < 3:
            raise ValueError("Name three different works")
        return self

    def default_name(self) -> str:
        return "triangulate " + " ".join(self.works)

    def inputs(self) -> Inputs:
        return Inputs(self.where, self.works, families=FEATURES[WITH_AFFIXES])

    def run(self, corpus: Corpus) -> Findings:
        documents = corpus.one_witness_each()
        needed = MIN_SAMPLES * self.sample_size
        for work, length in documents.group_by("work").agg(pl.col("length").sum()).sort("work").iter_rows():
            if length < needed:
                raise ChatDbError(
                    f"'{work}' has too few samples: it has {length:,} words and needs {needed:,}."
                )
        parts: list[Tables] = []
        votes: dict[tuple[str, str], Figure] = {}  # the share of a work's passages that go to another
        positions: dict[str, float] = {}
        with corpus.progress.task("Learning each pair", 7) as advance:
            for model, families in FEATURES.items():  # the last, with affixes, decides
                matrix = corpus.matrix(documents, families, self.sample_size)
                for first, second in combinations(sorted(self.works), 2):
                    (third,) = set(self.works) - {first, second}
                    tables, result = self._learn_pair(matrix, model, [first, second], third)
                    parts.append(tables)
                    positions[third] = result.position
                    for goal, share in (
                        (first, (result.third <= 0).mean()),
                        (second, (result.third > 0).mean()),
                    ):
                        votes[third, goal] = wilson(share, len(result.third))
                    advance(1)
            parts += [self._unmask_pairs(corpus, documents), self._describe(corpus, documents)]
            parts.append(self._angles(corpus, documents))
        names = dict.fromkeys(name for part in parts for name in part)
        tables = {
            name: pl.concat([part[name] for part in parts if name in part], how="diagonal_relaxed")
            for name in names
        }
        middle = self._middle(tables, votes, positions)
        between = metrics([("between", work, work == middle) for work in self.works])
        tables["metrics"] = pl.concat([tables["metrics"], between])
        finding = "None of the three works clearly lies between the others."
        if middle:
            ends = sorted(set(self.works) - {middle})
            shares = listing([f"{votes[end, middle].value:.0%} of the passages of {end}" for end in ends])
            finding = f"{middle} lies between {listing(ends)}: {shares} go to it and not to the other."
        return Findings(
            f"{finding} Lying between is not a date.", tables, [self.limits, *self._doubts(tables)]
        )

    def _learn_pair(self, matrix: Matrix, model: str, pair: list[str], third: str) -> tuple[Tables, Vote]:
        samples = with_places(matrix.samples).with_columns(label="work", author=None, held=None)
        inside, outside = matrix.rows(pl.col("work") != third), matrix.rows(pl.col("work") == third)
        y = (samples[inside]["work"] == pair[1]).to_numpy().astype(int)
        groups = holdout.protocol(samples[inside], "work", None).groups
        folds = validation.assign_folds(y, groups, self.seed)
        holdout.require_every_class(y, folds, pair)
        result = vote(matrix.data[inside], y, folds, matrix.data[outside], TOP, REPEATS, self.seed)
        own, other = (np.column_stack([-scores, scores]) for scores in (result.held_out, result.third))
        accuracy, balanced = validation.accuracies(y, own.argmax(axis=1), groups, self.seed)
        name = f"{_pair(*pair)}, {model}"
        strangers = samples[outside].with_columns(label=pl.lit(None, pl.String))
        shares = [
            (third, goal, (other.argmax(axis=1) == side).mean(), len(outside))
            for side, goal in enumerate(pair)
        ]
        nearer = next(
            (goal for _, goal, share, count in shares if wilson(share, count).low > 0.5), "undecided"
        )
        tables = {
            "predictions": pl.concat(
                [
                    prediction_rows(
                        samples[inside],
                        name,
                        pair,
                        own,
                        validation.held_out_probabilities(own, y, folds),
                        folds,
                    ),
                    prediction_rows(strangers, name, pair, other, validation.probabilities(other, own, y)),
                ]
            ),
            "pair_accuracies": pl.DataFrame(
                {"model": model, "first_class": pair[0], "second_class": pair[1], "samples": len(y)}
                | {"accuracy": accuracy.value, "balanced_accuracy": balanced.value}
            ),
            "attributions": pl.DataFrame(
                shares, schema=["questioned", "candidate", "share", "samples"], orient="row"
            ).with_columns(
                model=pl.lit(model), answer=pl.lit(nearer), reason=pl.lit("the nearer of the other two")
            ),
            "feature_weights": weight_rows(
                matrix.features, np.array([-result.weights, result.weights]), pair, name
            ),
            "metrics": metrics(
                [
                    figure_row("balanced_accuracy", name, balanced),
                    ("position", f"{third}, {model}", None if np.isnan(result.position) else result.position),
                ]
            ),
        }
        return tables, result

    def _unmask_pairs(self, corpus: Corpus, documents: pl.DataFrame) -> Tables:
        works = sides(
            corpus.matrix(documents, ["function-words"], self.sample_size, whole_works=True), documents
        )
        size = min(MAX_SAMPLES, *map(len, works.values()))
        curves, rows = [], []
        for first, second in combinations(sorted(works), 2):
            curve = unmask(works[first], works[second], samples=size, seed=self.seed)
            columns = {"accuracy": curve.accuracy, "train_accuracy": curve.train_accuracy}
            curves.append(
                pl.DataFrame({"questioned": first, "candidate": second} | columns).with_row_index("round")
            )
            rows.append(("accuracy_after_unmasking", _pair(first, second), curve.accuracy[-1]))
        return {"unmasking_curves": pl.concat(curves), "metrics": metrics(rows)}

    def _angles(self, corpus: Corpus, documents: pl.DataFrame) -> Tables:
        """The angle at each work: the wider of the one by all features and the one by affixes alone."""
        matrix = corpus.matrix(
            documents, FEATURES[WITH_AFFIXES], min(CHUNK, self.sample_size), whole_works=True
        )
        rows = [matrix.rows(pl.col("work") == work) for work in self.works]
        evenly = matrix.samples.select(1 / pl.len().over("work")).to_series().to_numpy()
        columns = commonest(matrix.data, evenly, TOP)
        roots = matrix.frequencies[:, columns].sqrt().toarray()
        affixes = roots[:, (matrix.features[columns]["family"] == "affixes").to_numpy()]
        widest = np.maximum(*(angles([each[own] for own in rows]) for each in (roots, affixes)))
        return {"metrics": metrics([("angle", *pair) for pair in zip(self.works, widest, strict=True)])}

    def _describe(self, corpus: Corpus, documents: pl.DataFrame) -> Tables:
        """Each work's share of Aramaic affixes, and the text that each pair has in common."""
        ids = id_list(documents)
        languages = corpus.query(f"""
            select work, sum(aramaic) / nullif(sum(aramaic + hebrew), 0) as share
            from affix_languages join store.labels using (document_id)
            where document_id in (select unnest({ids})) group by work order by work
        """).drop_nulls()
        rows: list[tuple] = [("aramaic_share", work, share) for work, share in languages.iter_rows()]
        rows += [("hebrew_share", work, 1 - share) for work, share in languages.iter_rows()]
        shared = []
        for first, second in combinations(sorted(self.works), 2):
            stretches = corpus.query("from shared_passages(?, ?)", first, second).filter(
                pl.col(name).is_in(documents["document_id"].implode())
                for name in ("document_id", "other_document_id")
            )
            covered = stretches.select(
                "document_id", at=pl.int_ranges("position", pl.col("position") + pl.col("words"))
            )
            rows.append(("shared_words", _pair(first, second), covered.explode("at").drop_nulls().n_unique()))
            shared.append(
                stretches.unique("text", keep="first", maintain_order=True)
                .head(SHOWN_SHARED)
                .with_columns(work=pl.lit(first), other_work=pl.lit(second))
            )
        return {"metrics": metrics(rows), "shared_text": pl.concat(shared)}

    def _middle(
        self, tables: Tables, votes: dict[tuple[str, str], Figure], positions: dict[str, float]
    ) -> str | None:
        if self._inseparable(tables):
            return None
        for work in self.works:
            drawn = all(votes[end, work].low > 0.5 for end in self.works if end != work)
            if drawn and MARGIN <= positions[work] <= 1 - MARGIN and metric(tables, "angle")[work] > 90:
                return work
        return None

    @staticmethod
    def _inseparable(tables: Tables) -> list[str]:
        suffix = f", {WITH_AFFIXES}"
        pairs = tables["metrics"].filter(
            pl.col("subject").str.ends_with(suffix), pl.col("low") <= 0.5, metric="balanced_accuracy"
        )
        return pairs["subject"].str.strip_suffix(suffix).to_list()

    def _doubts(self, tables: Tables) -> list[str]:
        notes = [
            f"{pair} cannot be told apart, so no work can lie between." for pair in self._inseparable(tables)
        ]
        fallen = [
            str(pair) for pair, last in metric(tables, "accuracy_after_unmasking").items() if last < SURVIVES
        ]
        if fallen:
            notes.append(
                f"The difference does not survive unmasking for {listing(fallen)}: it rests on a few dozen words, "
                "or the works are too short to show more."
            )
        return notes

    def show(self, tables: Tables) -> list[Exhibit]:
        return show(tables)
