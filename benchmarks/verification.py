"""Every figure of docs/verify.md.

python benchmarks/verification.py [SHARED] [--only pairs,responsa] [--calibration FILE]
"""

import argparse
import tempfile
import time
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from chat_db import Warehouse
from chat_db.learners.verifier.calibration import DIFFERENT, SAME
from chat_db.learners.verifier.comparison import EVIDENCE, SUBJECT
from chat_db.store.sqltext import literal
from chat_db.studies.core import runs
from chat_db.studies.verify import Verify, calibrations

ROOT = Path(__file__).resolve().parents[1]
STOCK_PHRASES = [
    "והיה זה שלום",
    "יורנו המורה לצדקה",
    "ושכרו כפול מן השמים",
    "כה דברי הקטן",
    "ואל שדי יעזור לי",
]
Lines = Iterator[str]


def cllr(same: np.ndarray, probability: np.ndarray, weights: np.ndarray | None = None) -> float:
    weights = np.ones(len(same)) if weights is None else weights
    costs = -np.log2(np.where(same, probability, 1 - probability).clip(1e-9))
    return float(np.mean([np.average(costs[side], weights=weights[side]) for side in (same, ~same)]))


def called(probabilities: Iterable[float]) -> str:
    found = np.array(list(probabilities))
    same, different = (found >= SAME).sum(), (found <= DIFFERENT).sum()
    return f"{same} / {len(found) - same - different} / {different}"


class Benchmark:
    """Verdicts are counted as same / undecided / different."""

    def __init__(self, shared: Path, scratch: Path, calibration: Path) -> None:
        self.corpora, self.scratch = shared / "corpora", scratch
        self.calibration = calibrations.load(calibration)
        labels = pl.read_csv(self.corpora / "authors" / "metadata.csv").sort("work")
        self.works = labels["work"].to_list()
        self.authors, self.genres = labels["author"].to_numpy(), labels["genre"].to_numpy()
        self.every_pair = np.array(list(combinations(range(len(labels)), 2)))
        assert not set(self.authors) & set(self.calibration.authors), (
            "The calibration has seen these authors."
        )

    def ingested(self, corpus: str) -> Warehouse:
        warehouse = Warehouse(self.scratch / corpus)
        warehouse.ingest(self.corpora / corpus)
        return warehouse

    @cached_property
    def warehouse(self) -> Warehouse:
        return self.ingested("authors")

    @cached_property
    def texts(self) -> list[np.ndarray]:
        """Each work's words, to be cut or tampered with."""
        query = "select work, list(word order by ordinal, position, part) from words natural join documents group by 1"
        words = dict(self.warehouse.sql(query).rows())
        return [np.array(words[work]) for work in self.works]

    def with_texts(self, name: str, texts: dict[str, np.ndarray]) -> Warehouse:
        """A warehouse of the works and of these further texts."""
        table = pl.DataFrame({"work": list(texts), "text": [" ".join(words) for words in texts.values()]})
        table.write_parquet(self.scratch / f"{name}.parquet")
        warehouse = Warehouse(self.scratch / name)
        assert not warehouse.ingest(self.corpora / "authors", self.scratch / f"{name}.parquet").problems
        return warehouse

    @cached_property
    def rivals(self) -> list[list[int]]:
        """For each work, the works of other authors, the nearest by `compare` first."""
        apart = self.warehouse.compare()["distances"].sort("distance")
        ranked = [map(self.works.index, apart.filter(work=work)["other_work"]) for work in self.works]
        return [[b for b in others if self.authors[a] != self.authors[b]] for a, others in enumerate(ranked)]

    def judge(self, warehouse: Warehouse, works: list[str], pairs: Iterable | None = None) -> list[float]:
        """The probabilities of some pairs, or of the first two works, with the rest of the works as impostors."""
        asked = {"work": works[0], "against": works[1]} if pairs is None else {"all_pairs": True}
        study = Verify(
            where=f"work in ({', '.join(map(literal, works))})", calibration=self.calibration, **asked
        )
        verdicts = runs.compute(warehouse.database, study)["verdicts"]
        found = {
            frozenset(row[:2]): row[2]
            for row in verdicts.select("questioned", "candidate", "probability").rows()
        }
        return [found[frozenset((works[a], works[b]))] for a, b in ([(0, 1)] if pairs is None else pairs)]

    def truth(self, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which pairs have one author, and which are hard: one author in two genres, or two in one."""
        same, genre = (np.equal(*labels[pairs].T) for labels in (self.authors, self.genres))
        return same, same != genre

    def others(self, pair: Iterable[int], count: int, random: np.random.Generator) -> list[str]:
        rest = np.setdiff1d(range(len(self.works)), list(pair))
        return [self.works[each] for each in random.choice(rest, count, replace=False)]

    def pairs(self) -> Lines:
        warehouse, began = self.warehouse, time.process_time()
        result = warehouse.verify(all_pairs=True, calibration=self.calibration)
        yield f"--all-pairs took {time.process_time() - began:.0f} CPU-seconds"
        names = pl.DataFrame(np.array(self.works)[self.every_pair], ["questioned", "candidate"], orient="row")

        def column(frame: pl.DataFrame, name: str) -> np.ndarray:
            return names.join(frame, on=names.columns, maintain_order="left")[name].to_numpy()

        probability = column(result["verdicts"], "probability")
        yield "method | AUC | AUC, hard pairs | Cllr"
        yield f"verify | {self._scores(probability, probability)}"
        singles = {name: column(result["evidence"].filter(evidence=name), "value") for name in EVIDENCE}
        del singles[SUBJECT]
        for kind in ("burrows", "cosine"):
            apart = warehouse.compare(distance=kind)["distances"]
            singles[f"plain {kind}"] = -column(
                apart.rename({"work": "questioned", "other_work": "candidate"}), "distance"
            )
        for name, values in singles.items():
            yield f"{name} | {self._scores(values, self._calibrated_alone(values))}"
        same, hard = self.truth(self.every_pair)
        for name, rows in {
            "one author": same,
            "one author, two genres": same & hard,
            "two authors": ~same,
            "two authors, one genre": ~same & hard,
        }.items():
            yield f"{name} | {rows.sum()} | {called(probability[rows])}"
        for row in np.flatnonzero(np.where(same, probability <= DIFFERENT, probability >= SAME)):
            yield f"wrong: {' and '.join(names.row(row))}, {probability[row]:.3f}"

    def _calibrated_alone(self, values: np.ndarray) -> np.ndarray:
        """Probabilities from one measure, each by a model that saw neither author of the pair."""
        same, authors = self.truth(self.every_pair)[0], np.sort(self.authors[self.every_pair].astype(str))
        scores, found = ((values - values.mean()) / values.std())[:, None], np.zeros(len(values))
        for both in np.unique(authors, axis=0):
            learn, test = ~np.isin(authors, both).any(axis=1), (authors == both).all(axis=1)
            model = LogisticRegression(class_weight="balanced").fit(scores[learn], same[learn])
            found[test] = model.predict_proba(scores[test])[:, 1]
        return found

    def _scores(self, values: np.ndarray, probability: np.ndarray) -> str:
        """With 95% intervals from drawing the authors anew."""
        same, hard = self.truth(self.every_pair)
        names, numbers = np.unique(self.authors, return_inverse=True)
        wins = (np.sign(values[same, None] - values[~same]) + 1) / 2

        def measure(weights: np.ndarray) -> list[float]:
            sides = (
                [(weights * rows)[same] for rows in (1, hard)],
                [(weights * rows)[~same] for rows in (1, hard)],
            )
            areas = [
                true @ wins @ false / true.sum() / false.sum() for true, false in zip(*sides, strict=True)
            ]
            return [*areas, cllr(same, probability, weights)]

        draws = np.random.default_rng(0).multinomial(len(names), np.full(len(names), 1 / len(names)), 300)
        first, second = draws[:, numbers[self.every_pair]].transpose(2, 0, 1)
        drawn = [measure(each) for each in np.where(same, first, first * second) if each[same & hard].any()]
        ends = np.percentile(drawn, [2.5, 97.5], axis=0).T
        return " | ".join(
            f"{figure:.3f} ({low:.2f} to {high:.2f})"
            for figure, (low, high) in zip(measure(np.ones(len(same))), ends, strict=True)
        )

    def responsa(self) -> Lines:
        warehouse = self.ingested("responsa")
        results = [warehouse.verify(all_pairs=True, calibration=self.calibration)]
        results.append(warehouse.verify("Meyuchasot", author="Rashba", calibration=self.calibration))
        for row in pl.concat(each["verdicts"] for each in results).iter_rows():
            yield f"{row[0]} | {row[1]} | {row[2]:.3f} | {row[3]}"

    def lengths(self) -> Lines:
        yield "words | cut | AUC | AUC, hard | Cllr | one author | two authors"
        every = np.arange(len(self.works))
        for length in (1000, 2000, 5000, 10_000):
            cut = {
                f"{work}, cut": text[max(len(text) - length, 0) // 2 :][:length]
                for work, text in zip(self.works, self.texts, strict=True)
            }
            warehouse = self.with_texts(f"cut-{length}", cut)
            found = self.judge(warehouse, list(cut), self.every_pair)
            yield f"{length:,} | both | {self._summary(self.every_pair, np.array(found))}"
            pairs, found = [], []
            for short in (every % 3 == each for each in range(3)):
                mixed = [(a, b) for a, b in self.every_pair if short[a] != short[b]]
                found += self.judge(warehouse, np.where(short, list(cut), self.works).tolist(), mixed)
                pairs += mixed
            yield f"{length:,} | one | {self._summary(np.array(pairs), np.array(found))}"

    def _summary(self, pairs: np.ndarray, found: np.ndarray) -> str:
        same, hard = self.truth(pairs)
        figures = roc_auc_score(same, found), roc_auc_score(same[hard], found[hard]), cllr(same, found)
        return " | ".join([*(f"{each:.2f}" for each in figures), called(found[same]), called(found[~same])])

    def impostors(self) -> Lines:
        yield "other works | one author | two authors of one genre"
        random = np.random.default_rng(0)
        same, hard = self.truth(self.every_pair)
        pairs, same = self.every_pair[same | hard], same[same | hard]

        def of_other_genres(pair: np.ndarray) -> list[str]:
            foreign = np.flatnonzero(~np.isin(self.genres, self.genres[pair]))
            return [self.works[each] for each in random.choice(foreign, 4, replace=False)]

        def of_one_author(pair: np.ndarray) -> list[str]:
            author = next(name for name in ("Maharal", "Rashba", "Ralbag") if name not in self.authors[pair])
            theirs = np.flatnonzero(self.authors == author)
            return [self.works[each] for each in theirs] + self.others([*pair, *theirs], 1, random)

        for name, draw in {
            "none": lambda pair: [],
            "4, of other genres": of_other_genres,
            "one author's, and 1 more": of_one_author,
        }.items():
            found = np.concatenate(
                [
                    self.judge(self.warehouse, [*(self.works[each] for each in pair), *draw(pair)])
                    for pair in pairs
                ]
            )
            yield f"{name} | {called(found[same])} | {called(found[~same])}"

    def adversaries(self) -> Lines:
        random = np.random.default_rng(0)
        made, trials = {}, {}
        for number, (work, text) in enumerate(zip(self.works, self.texts, strict=True)):
            rival = self.rivals[number][0]
            made[f"{work} 1"], second = np.array_split(text, 2)
            hundreds = np.array_split(second, len(second) // 100)
            made[f"{work} 2"] = np.concatenate(
                [np.append(each, random.choice(STOCK_PHRASES)) for each in hundreds]
            )
            made[f"{work}, forged"] = self._forged(self.texts[rival], text, random)
            others = self.others([number, rival], 8, random)
            for name, pair in {
                "two halves, one disguised": [f"{work} 1", f"{work} 2"],
                "nearest rival": [work, self.works[rival]],
                "nearest rival, forging": [work, f"{work}, forged"],
            }.items():
                trials.setdefault(name, []).append(pair + others)
        warehouse = self.with_texts("adversaries", made)
        for name, each in trials.items():
            yield f"{name} | {called(self.judge(warehouse, works)[0] for works in each)}"

    def _forged(self, own: np.ndarray, model: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Plants the 30 words that most set the model apart, until they are as common as there."""
        words, codes = np.unique(np.append(own, model), return_inverse=True)
        mine, theirs = (
            np.bincount(each, minlength=len(words)) / len(each) for each in np.split(codes, [len(own)])
        )
        chosen = np.argsort(np.sqrt(mine) - np.sqrt(theirs))[:30]
        planted = random.permutation(np.repeat(chosen, ((theirs - mine)[chosen] * len(own)).astype(int)))
        return words[np.insert(codes[: len(own)], random.integers(len(own), size=len(planted)), planted)]

    def pools(self) -> Lines:
        found: dict[bool, list[float]] = {True: [], False: []}
        sizes = dict(zip(*np.unique(self.authors, return_counts=True), strict=True))
        for work, name in list(enumerate(self.works))[::3]:
            own = self.authors[work]
            rival = next(self.authors[each] for each in self.rivals[work] if sizes[self.authors[each]] > 1)
            chosen = [own, rival] if sizes[own] > 1 else [rival]
            verdicts = self.warehouse.verify(name, author=chosen, calibration=self.calibration)["verdicts"]
            for candidate, probability in verdicts.select("candidate", "probability").iter_rows():
                found[candidate == own].append(probability)
        yield f"a work and its author's other works | {called(found[True])}"
        yield f"a work and the works of the nearest other author who has several | {called(found[False])}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--only", default="pairs,responsa,lengths,impostors,adversaries,pools")
    parser.add_argument("--calibration", type=Path, default=calibrations.SHIPPED)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(arguments.shared, Path(scratch), arguments.calibration)
        print(Benchmark.__doc__)
        for section in arguments.only.split(","):
            print(f"\n{section}")
            for line in getattr(benchmark, section)():
                print(f"  {line}", flush=True)


if __name__ == "__main__":
    main()
