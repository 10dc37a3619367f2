"""Every figure of docs/verify.md, and those on authors of docs/experiments.md, with models that have not seen them.

python benchmarks/verification.py [SHARED] [--only authors,rashi] [--keep FOLDER]
"""

import argparse
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import cached_property
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
from folds import Folds
from sklearn.metrics import roc_auc_score

from chat_db import Warehouse
from chat_db.learners.verifier.calibration import DIFFERENT, SAME
from chat_db.progress import Progress
from chat_db.store.inputs import Inputs
from chat_db.studies.authorship import models
from chat_db.studies.authorship.judge import Judge
from chat_db.studies.core.corpus import Corpus, spans
from chat_db.studies.core.findings import NONE, UNDECIDED

ROOT = Path(__file__).resolve().parents[1]
STOCK_PHRASES = [
    "והיה זה שלום",
    "יורנו המורה לצדקה",
    "ושכרו כפול מן השמים",
    "כה דברי הקטן",
    "ואל שדי יעזור לי",
]
RAMBANS_SCHOOL = {"Ramban", "Raah", "Rashba", "Ritva", "Ran"}
NOT_RASHIS = "Nedarim|Nazir|Horayot|Moed Katan|Chronicles"
PARTLY_OR_DISPUTED = "Taanit|Meilah|Bava Batra|Makkot"
Lines = Iterator[str]
Pairs = list[tuple[str, str]]


def cllr(same: np.ndarray, probability: np.ndarray, weights: np.ndarray | None = None) -> float:
    weights = np.ones(len(same)) if weights is None else weights
    costs = -np.log2(np.where(same, probability, 1 - probability).clip(1e-9))
    return float(np.mean([np.average(costs[side], weights=weights[side]) for side in (same, ~same)]))


def called(probabilities: Iterable[float]) -> str:
    found = np.array(list(probabilities))
    same, different = (found >= SAME).sum(), (found <= DIFFERENT).sum()
    return f"{same} / {len(found) - same - different} / {different}"


def judged(warehouse: Warehouse, pairs: Pairs, works: list[str] | None = None) -> list[float]:
    """As `verify` judges them, in a warehouse of these works or of all."""
    with warehouse.database.read() as connection:
        corpus = Corpus(connection, Inputs(), Progress())
        documents = corpus.one_witness_each()
        documents = documents.filter(pl.col("work").is_in(works)) if works else documents
        judge = Judge(
            corpus,
            spans(documents, "work"),
            sorted({work for pair in pairs for work in pair}),
            models.calibration(),
        )
    return [judge(first, [second]).probability for first, second in pairs]


class Labelled:
    """A corpus whose authors are known, and all its pairs."""

    def __init__(self, folds: Folds, name: str) -> None:
        self.folds, self.warehouse = folds, folds.warehouse(name)
        labels = pl.read_csv(folds.corpora / name / "metadata.csv").sort("work")
        self.author, self.genre = (dict(labels.select("work", each).rows()) for each in ("author", "genre"))
        self.works = list(self.author)
        self.pairs = list(combinations(self.works, 2))
        self.same, one_genre = (
            np.array([of[a] == of[b] for a, b in self.pairs]) for of in (self.author, self.genre)
        )
        self.hard = self.same != one_genre

    def cross_validated(self, alone: bool) -> np.ndarray:
        by_fold, found = defaultdict(list), {}
        for pair in self.pairs:
            by_fold[self.folds.of_pair(*map(self.author.get, pair))].append(pair)
        for unseen, pairs in by_fold.items():
            with self.folds.without(unseen):
                for some in [[pair] for pair in pairs] if alone else [pairs]:
                    found |= zip(
                        some, judged(self.warehouse, some, list(some[0]) if alone else None), strict=True
                    )
        return np.array([found[pair] for pair in self.pairs])

    def scores(self, found: np.ndarray) -> str:
        """AUC, AUC on hard pairs and Cllr, with 95% intervals from drawing the authors anew; and the verdicts."""
        same, hard = self.same, self.hard if (self.hard & self.same).any() else np.ones_like(self.same)
        names, numbers = np.unique(
            [[self.author[work] for work in pair] for pair in self.pairs], return_inverse=True
        )

        def measure(weights: np.ndarray) -> list[float]:
            areas = [roc_auc_score(same, found, sample_weight=weights * rows) for rows in (1, hard)]
            return [*areas, cllr(same, found, weights)]

        draws = np.random.default_rng(0).multinomial(len(names), np.full(len(names), 1 / len(names)), 300)
        first, second = draws[:, numbers].transpose(2, 0, 1)
        drawn = [measure(each) for each in np.where(same, first, first * second) if each[same & hard].any()]
        ends = np.nanpercentile(drawn, [2.5, 97.5], axis=0).T
        figures = zip(measure(np.ones(len(same))), ends, strict=True)
        shown = [f"{figure:.3f} ({low:.2f} to {high:.2f})" for figure, (low, high) in figures]
        return " | ".join([*shown, called(found[same]), called(found[~same])])

    def report(self, alone: bool) -> Lines:
        yield "case | AUC | AUC, hard pairs | Cllr | one author | two authors"
        with self.folds.without(self.author.values()):
            unknown = np.array(judged(self.warehouse, self.pairs))
        for name, found in {
            "cross-validated": self.cross_validated(alone=False),
            **({"two works alone": self.cross_validated(alone=True)} if alone else {}),
            "no author of the corpus known": unknown,
            "the shipped models, which know them": np.array(judged(self.warehouse, self.pairs)),
        }.items():
            yield f"{name} | {self.scores(found)}"
            school = [len({*map(self.author.get, pair)} & RAMBANS_SCHOOL) == 2 for pair in self.pairs]
            yield f"  two men of Ramban's school: {called(found[school])}, at most {found[school].max():.2f}"
            yield f"  one author in two genres: {called(found[self.same & self.hard])}"
            for row in np.flatnonzero(np.where(self.same, found <= DIFFERENT, found >= SAME)):
                yield f"  wrong: {' and '.join(self.pairs[row])}, {found[row]:.3f}"


class Benchmark:
    """Verdicts are counted as same / undecided / different."""

    def __init__(self, folds: Folds) -> None:
        self.folds, self.corpora = folds, folds.corpora

    @cached_property
    def corpus(self) -> Labelled:
        return Labelled(self.folds, "authors")

    @cached_property
    def texts(self) -> dict[str, np.ndarray]:
        """Each work's words, to be cut or tampered with."""
        query = "select work, list(word order by ordinal, position, part) from words natural join documents group by 1"
        return {work: np.array(words) for work, words in sorted(self.corpus.warehouse.sql(query).rows())}

    def with_texts(self, name: str, texts: dict[str, np.ndarray]) -> Warehouse:
        """A warehouse of the works and of these further texts."""
        table, path = (
            {"work": list(texts), "text": map(" ".join, texts.values())},
            self.folds.scratch / f"{name}.parquet",
        )
        pl.DataFrame(table).write_parquet(path)
        return self.folds.warehouse(name, self.corpora / "authors", path)

    def authors(self) -> Lines:
        return self.corpus.report(alone=True)

    def school(self) -> Lines:
        return Labelled(self.folds, "school").report(alone=False)

    def unrelated(self) -> Lines:
        added = [self.corpora / name for name in ("zohar", "mishnah", "parallels", "fragments")]
        for name in ("responsa", "authors", "school"):
            before = self.folds.warehouse(name)
            pairs = list(combinations(before.sql("from works order by work")["work"], 2))
            after = self.folds.warehouse(f"{name}-and-more", self.corpora / name, *added)
            moves = np.abs(np.subtract(judged(before, pairs), judged(after, pairs)))
            yield f"{name}: the largest move is {moves.max():.3f}"

    def responsa(self) -> Lines:
        warehouse = self.folds.warehouse(
            "responsa-and-mishnah", self.corpora / "responsa", self.corpora / "mishnah"
        )
        for unseen in (["Rashba"], [*RAMBANS_SCHOOL, "Rambam"], []):
            with self.folds.without(unseen, seams=True) if unseen else nullcontext():
                results = [warehouse.verify(all_pairs=True), warehouse.verify("Meyuchasot", author="Rashba")]
                classified = warehouse.classify(label="author", where="work <> 'Mishnah'")
            yield f"unseen: {sorted(unseen)}"
            for row in pl.concat(each["verdicts"] for each in results).iter_rows():
                if "Meyuchasot" in row[:2] or row[2] > 0.7:
                    yield f"  {row[0]} | {row[1]} | {row[2]:.3f} | {row[3]}"
            headed = classified["predictions"].filter(
                pl.col("passage").is_in(["283", "284", "288"]), work="Meyuchasot"
            )
            yield f"  {classified.finding} {headed.select('passage', 'predicted', pl.col('score').round(2)).rows()}"

    def _files(self, pattern: str) -> list[Path]:
        return sorted(self.folds.library.glob(f"Commentary/**/{pattern}/Hebrew/*.json"))

    def rashi(self) -> Lines:
        warehouse = self.folds.warehouse("rashi", *self._files("Rashi on *"), author="Rashi")
        mixed = self.folds.warehouse("bava-batra", *self._files("Rashbam on *"), author="Rashbam")
        for path in self._files("Rashi on *"):
            mixed.ingest(path, labels={} if "Bava Batra" in str(path) else {"author": "Rashi"})
        for name, context in (
            ("unseen", self.folds.without(["Rashi", "Rashbam"], seams=True)),
            ("shipped", nullcontext()),
        ):
            with context:
                result, classified = warehouse.verify(author="Rashi"), mixed.classify(label="author")
            verdicts, work = result["verdicts"].sort("probability"), pl.col("questioned")
            yield f"{name}: {result.finding}"
            own = verdicts.filter(~work.str.contains(f"{NOT_RASHIS}|{PARTLY_OR_DISPUTED}"))
            yield f"  his own: {called(own['probability'])}"
            yield f"  of 5,000 words or more: {called(own.filter(pl.col('questioned_words') >= 5000)['probability'])}"
            for row in (
                verdicts.with_row_index("rank", 1).join(own, "questioned", "anti").iter_rows(named=True)
            ):
                yield f"  {row['rank']}. {row['questioned']} | {row['probability']:.3f} | {row['verdict']}"
            yield f"  {classified.finding}"

    def classify(self) -> Lines:
        """In each of four turns a quarter of the authors are absent, and a work of each other one is unlabelled."""
        labels = pl.read_csv(self.corpora / "authors" / "metadata.csv")
        number, place = pl.col("author").rank("dense"), pl.int_range(pl.len()).over("author")
        samples, works = [], Counter[tuple[str, str]]()
        for turn in range(4):
            is_absent = number % 4 == turn
            is_asked = is_absent | ((place == turn) & (pl.len().over("author") > 1))
            folder = self.folds.scratch / f"unlabelled-{turn}"
            shutil.copytree(
                self.corpora / "authors", folder, copy_function=shutil.copyfile, dirs_exist_ok=True
            )
            labels.with_columns(pl.when(~is_asked).then("author")).write_csv(folder / "metadata.csv")
            truth = labels.select("work", true="author", absent=is_absent)
            with self.folds.without(labels["author"], seams=True):
                result = self.folds.warehouse(folder.name, folder).classify(label="author")
            samples.append(result["predictions"].join(truth, "work"))
            answers = (
                result["attributions"].unique("questioned").join(truth, left_on="questioned", right_on="work")
            )
            for answer, true, absent in answers.select("answer", "true", "absent").rows():
                kind = answer if answer in (NONE, UNDECIDED) else "his" if answer == true else "another's"
                works["absent" if absent else "present", kind] += 1
        yield f"works: {sorted(works.items())}"
        every, is_right = pl.concat(samples), pl.col("predicted") == pl.col("true")
        for name, own in every.group_by(held_out=pl.col("actual").is_not_null(), absent="absent"):
            yield f"held out, absent = {name}: {len(own):,} samples, {own.select(is_right.sum()).item():,} right"
            sure = own.filter(pl.col("score") >= 0.9)
            yield f"  {len(sure):,} score 0.9 or more, of which {sure.select(is_right.sum()).item():,} are right"

    def lengths(self) -> Lines:
        yield "words | cut | AUC | AUC, hard | Cllr | one author | two authors"
        corpus = self.corpus
        for length in (1000, 2000, 5000, 10_000):
            cut = {
                f"{work}, cut": text[max(len(text) - length, 0) // 2 :][:length]
                for work, text in self.texts.items()
            }
            warehouse = self.with_texts(f"cut-{length}", cut)
            with self.folds.without(corpus.author.values()):
                both = judged(warehouse, [(f"{a}, cut", f"{b}, cut") for a, b in corpus.pairs], list(cut))
                one = [
                    probability
                    for place, work in enumerate(corpus.works[:-1])
                    for later in [corpus.works[place + 1 :]]
                    for probability in judged(
                        warehouse, [(f"{work}, cut", b) for b in later], [f"{work}, cut", *later]
                    )
                ]
            yield f"{length:,} | both | {corpus.scores(np.array(both))}"
            yield f"{length:,} | one | {corpus.scores(np.array(one))}"

    def adversaries(self) -> Lines:
        random, author = np.random.default_rng(0), self.corpus.author
        apart = self.corpus.warehouse.compare()["distances"].sort("distance")
        made, trials = {}, defaultdict(list)
        for work, text in self.texts.items():
            rival = next(
                each for each in apart.filter(work=work)["other_work"] if author[each] != author[work]
            )
            made[f"{work} 1"], second = np.array_split(text, 2)
            hundreds = np.array_split(second, len(second) // 100)
            made[f"{work} 2"] = np.concatenate(
                [np.append(each, random.choice(STOCK_PHRASES)) for each in hundreds]
            )
            made[f"{work}, forged"] = self._forged(self.texts[rival], text, random)
            trials["two halves, one disguised"].append((f"{work} 1", f"{work} 2"))
            trials["nearest rival"].append((work, rival))
            trials["nearest rival, forging"].append((work, f"{work}, forged"))
        warehouse = self.with_texts("adversaries", made)
        with self.folds.without(author.values()):
            for name, pairs in trials.items():
                yield f"{name} | {called(judged(warehouse, [pair], list(pair))[0] for pair in pairs)}"

    def _forged(self, own: np.ndarray, model: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Plants the 30 words that most set the model apart, until they are as common as there."""
        words, codes = np.unique(np.append(own, model), return_inverse=True)
        mine, theirs = (
            np.bincount(each, minlength=len(words)) / len(each) for each in np.split(codes, [len(own)])
        )
        chosen = np.argsort(np.sqrt(mine) - np.sqrt(theirs))[:30]
        planted = random.permutation(np.repeat(chosen, ((theirs - mine)[chosen] * len(own)).astype(int)))
        return words[np.insert(codes[: len(own)], random.integers(len(own), size=len(planted)), planted)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=ROOT.parent / "shared")
    parser.add_argument(
        "--only", default="authors,school,unrelated,responsa,rashi,classify,lengths,adversaries"
    )
    parser.add_argument(
        "--keep", type=Path, help="a folder in which to keep the folds' models for another run"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(Folds(arguments.shared, arguments.keep or Path(scratch)))
        print(Benchmark.__doc__)
        for section in arguments.only.split(","):
            print(f"\n{section}")
            for line in getattr(benchmark, section)():
                print(f"  {line}", flush=True)


if __name__ == "__main__":
    main()
