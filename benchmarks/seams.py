"""Every figure of docs/seams.md, with models that have not seen the authors.

python benchmarks/seams.py [SHARED] [--only splices,known] [--keep FOLDER]
"""

import argparse
import re
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from pathlib import Path

import numpy as np
import polars as pl
from folds import Folds

from chat_db import Warehouse
from chat_db.hebrew.tokeniser import forms
from chat_db.learners.seams.trials import COMPILED
from chat_db.progress import Progress
from chat_db.store.inputs import Inputs
from chat_db.studies.authorship import scans, training
from chat_db.studies.core.corpus import Corpus, spans
from chat_db.studies.seams import printing

ROOT = Path(__file__).resolve().parents[1]
LENGTH, NEAR = 20_000, 500
KNOWN = ["Isaiah", "Bemidbar Rabbah", "Rashi on Bava Batra", "Rashi on Makkot"]
Lines = Iterator[str]


@dataclass(frozen=True)
class Splice:
    authors: set[str]
    parts: list[str]

    @property
    def seams(self) -> list[int]:
        return (np.cumsum([len(forms(each)) for each in self.parts[:-1]]) + 1).tolist()


def scanned(warehouse: Warehouse, works: list[str]) -> Iterator[tuple[scans.Scan, bool]]:
    """The first RUNNING_WORDS of each, as if it were alone in the warehouse; and whether its printing changes."""
    with warehouse.database.read() as connection:
        corpus = Corpus(connection, Inputs(), Progress())
        documents = corpus.one_witness_each().filter(pl.col("work").is_in(works))
        documents = documents.filter(
            pl.col("length").cum_sum().shift(fill_value=0).over("work") < training.RUNNING_WORDS
        )
        corpus.documents = documents.clear()
        for found in scans.scan(corpus, spans(documents, "work"), None, printing.FORMS):
            yield found, bool(printing.changes(corpus, found))


def share(found: Sequence[bool]) -> str:
    return f"{sum(found)} of {len(found)} ({np.mean(found):.0%})"


class Benchmark:
    def __init__(self, folds: Folds) -> None:
        self.folds, self.random = folds, np.random.default_rng(0)
        self.school = pl.read_csv(folds.corpora / "school" / "metadata.csv").sort("work").to_dicts()
        self.listed = pl.read_csv(training.WORKS).filter(~pl.col("genre").is_in(COMPILED))
        own = sorted({each["author"] for each in self.school})
        rest = sorted(set(pl.read_csv(training.WORKS)["author"]) - set(own) - {"Rashbam"})
        # Any two authors of the school corpus are unknown to one of three models, and so is every other author.
        self.unseen = [{*rest[at::3], "Rashbam", *own} - set(own[at::3]) for at in range(3)]

    @cached_property
    def words(self) -> dict[str, list[str]]:
        texts = {
            each["work"]: (self.folds.corpora / "school" / each["file"]).read_text("utf-8")
            for each in self.school
        }
        return {work: re.findall(r"\S*[א-ת]\S*\s*", text) for work, text in texts.items()}

    def _excerpt(self, work: dict, length: int) -> list[str]:
        words = self.words[work["work"]]
        return words[(start := self.random.integers(len(words) - length + 1)) : start + length]

    def _pairs(self, one_author: bool, first: int, second: int) -> list[tuple[dict, dict]]:
        """Two authors on one tractate, or else one author's two works, with so many words."""
        return [
            (one, other)
            for one, other in permutations(self.school, 2)
            if (one["author"] == other["author"]) == one_author
            and (one_author or one["tractate"] == other["tractate"])
            if len(self.words[one["work"]]) >= first and len(self.words[other["work"]]) >= second
        ]

    def _joined(self, one: dict, other: dict) -> Splice:
        first = self.random.integers(6000, 14_001)
        parts = [self._excerpt(one, first), self._excerpt(other, LENGTH - first)]
        return Splice({one["author"], other["author"]}, list(map("".join, parts)))

    def _inserted(self, host: dict, words: list[str], author: str) -> Splice:
        own = self._excerpt(host, LENGTH - len(words))
        at = self.random.integers(4000, len(own) - 4000)
        return Splice({host["author"], author}, list(map("".join, [own[:at], words, own[at:]])))

    def _tried(self, name: str, splices: list[Splice]) -> Iterator[tuple[Splice, scans.Scan]]:
        named = {f"{name} {at}": each for at, each in enumerate(splices)}
        table = {"work": list(named), "text": ["".join(each.parts) for each in splices]}
        pl.DataFrame(table).write_parquet(path := self.folds.scratch / f"{name}.parquet")
        warehouse = self.folds.warehouse(name, path)
        for unseen in self.unseen:
            own = {
                work: named.pop(work) for work in list(named) if named[work].authors <= unseen or not unseen
            }
            with self.folds.without(unseen, seams=True) if unseen else nullcontext():
                yield from ((own[found.work], found) for found, _ in scanned(warehouse, list(own)))

    def _report(self, name: str, splices: list[Splice]) -> Lines:
        hits, covered, widths, grouped, claims, missed = [], [], [], [], [], []
        for splice, found in self._tried(name, splices):
            truth, places = np.array(splice.seams), np.array(found.bounds[1:-1])
            hits += (own := [bool((np.abs(places - each) <= NEAR).any()) for each in truth])
            missed += [" and ".join(sorted(splice.authors))] * (not all(own))
            grouped += [found.search.hands() == [0, 1, 0][: len(truth) + 1]] * all(own)
            for at, (seam, place) in enumerate(zip(found.search.seams, places, strict=True)):
                claims.append((seam.probability, np.abs(truth - place).min() <= 2 * NEAR))
                low, high = found.limits(at)
                covered.append(((low <= truth) & (truth <= high)).any())
                widths.append(high - low)
        yield f"{name}: {share(hits)} within {NEAR} words; then the hands are right in {share(grouped)}"
        yield f"  the range holds a seam in {share(covered)}, and its median is {np.median(widths):.0f} words"
        for low, high in ((0.5, 0.9), (0.9, 1)):
            true = [is_true for probability, is_true in claims if low <= probability <= high]
            yield f"  seams at {low} to {high} that lie within 1,000 words of a true one: {share(true)}"
        yield f"  missed: {pl.Series('pair', missed, pl.String).value_counts(sort=True).rows()}"

    def splices(self) -> Lines:
        yield from self._report("joins", [self._joined(*pair) for pair in self._pairs(False, 14_000, 14_000)])
        for length in (2000, 5000):
            pairs = self._pairs(False, LENGTH - length, length)
            made = [
                self._inserted(host, self._excerpt(other, length), other["author"]) for host, other in pairs
            ]
            yield from self._report(f"insertions-{length}", made)

    def shipped(self) -> Lines:
        """The same joins under the shipped models, which have learned from these works."""
        self.unseen = [set()]
        yield from self._report("joins", [self._joined(*pair) for pair in self._pairs(False, 14_000, 14_000)])

    def _alarms(self, name: str, splices: list[Splice]) -> str:
        return f"a seam in {share([bool(each.search.seams) for _, each in self._tried(name, splices)])}"

    def no_seams(self) -> Lines:
        """Joins and insertions that are no change of hand."""
        joins = [self._joined(*pair) for pair in self._pairs(True, 14_000, 14_000)]
        yield f"one author's two works, joined: {self._alarms('own', joins)}"
        legends = [
            (one, other) for one, other in self._pairs(True, 10_000, 10_000) if "Halachot" in one["work"]
        ]
        joins = [
            Splice({one["author"]}, ["".join(self._excerpt(each, 10_000)) for each in (one, other)])
            for one, other in legends
            if "Agadot" in other["work"]
        ]
        yield f"Maharsha on law, then on legend: {self._alarms('legends', joins)}"
        query = "select string_agg(text, ' ' order by ordinal) from documents where work = 'Sanhedrin'"
        talmud = re.findall(r"\S*[א-ת]\S*\s*", self.folds.training.sql(query).item())
        hosts = [each for each in self.school if len(self.words[each["work"]]) >= LENGTH]
        quoting = [
            self._inserted(host, talmud[1500 * at :][:5000], host["author"]) for at, host in enumerate(hosts)
        ]
        yield f"5,000 words of the Talmud put in: {self._alarms('quoting', quoting)}"
        editions = self.folds.warehouse("editions").sql(
            "select work, witness, passage, text from documents order by ordinal"
        )
        editions = editions.with_columns(
            is_late=pl.int_range(pl.len()).over("work", "witness") >= pl.len().over("work", "witness") // 2,
            edition=pl.col("witness").rank("dense").over("work"),
        )
        mixed = [
            editions.filter(pl.col("is_late") != (pl.col("edition") == first))
            .sort("is_late", maintain_order=True)
            .select(pl.format("{} {}", "work", pl.lit(first)), "text", "passage")
            for first in (1, 2)
        ]
        pl.concat(mixed).write_parquet(path := self.folds.scratch / "mixed-editions.parquet")
        warehouse = self.folds.warehouse("mixed-editions", path)
        for work in warehouse.sql("from works order by work")["work"]:
            yield f"half in each edition: {warehouse.seams(work).finding}"

    def whole(self) -> Lines:
        """The works of one author that the background is learned from."""
        left, outcomes = self.listed, []
        for unseen in self.unseen:
            own, left = (left.filter(pl.col("author").is_in(unseen) == side) for side in (True, False))
            with self.folds.without(unseen, seams=True):
                for found, is_reprinted in scanned(self.folds.training, own["work"].to_list()):
                    outcomes.append((found.length, bool(found.search.seams), is_reprinted))
                    if seams := [round(each.probability, 2) for each in found.search.seams]:
                        yield f"  {found.work}, {found.length:,} words: at {found.bounds[1:-1]}, {seams}"
        for low, high in ((0, 10**9), (0, 50_000), (50_000, 150_000), (150_000, 10**9)):
            _, seams, reprinted = zip(*(each for each in outcomes if low <= each[0] < high), strict=True)
            yield f"{low:,} to {high:,} words: a seam in {share(seams)}; another printing in {share(reprinted)}"

    def known(self) -> Lines:
        without_rashi = [each for each in self.unseen if "Rashi" in each]
        for unseen in [None, *without_rashi]:
            with self.folds.without(unseen, seams=True) if unseen else nullcontext():
                yield "without Rashi and Rashbam" if unseen else "shipped"
                yield from (f"  {self.folds.training.seams(work).finding}" for work in KNOWN)

    def speed(self) -> Lines:
        def seconds(warehouse: Warehouse, kind: str, **options: object) -> float:
            start = time.perf_counter()
            warehouse.study(kind, **options)
            return time.perf_counter() - start

        query = "select text from documents where work ^@ 'Rashi on' order by work, witness, ordinal"
        words = re.findall(r"\S*[א-ת]\S*", " ".join(self.folds.training.sql(query)["text"]))
        (folder := self.folds.scratch / "long").mkdir(exist_ok=True)
        for size in (sizes := [20_000, 200_000, 2_000_000]):
            assert size <= len(words)
            (folder / f"{size}.txt").write_text(" ".join(words[:size]), encoding="utf-8")
        warehouse, authors = self.folds.warehouse("long", folder), self.folds.warehouse("authors")
        times = {size: seconds(warehouse, "seams", work=str(size)) for size in [sizes[0], *sizes]}
        one = seconds(authors, "verify", work="Ramban on Genesis")
        yield f"verify of one work on corpora/authors: {one:.1f} s"
        yield from (f"{size:,} words: {own:.1f} s, {own / one:.2f} of that" for size, own in times.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--only", default="splices,shipped,no_seams,whole,known,speed")
    parser.add_argument(
        "--keep", type=Path, help="a folder in which to keep the folds' models for another run"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folds = Folds(arguments.shared, arguments.keep or Path(scratch))
        for section in arguments.only.split(","):
            print(f"\n{section}")
            for line in getattr(Benchmark(folds), section)():
                print(f"  {line}", flush=True)


if __name__ == "__main__":
    main()
