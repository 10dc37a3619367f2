"""The figures on seams of docs/authorship.md that the model's card lacks, with models that have not seen the authors.

python benchmarks/seams.py [SHARED] [--only joins,known] [--keep FOLDER]
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np
import polars as pl
from folds import Folds, Lines, corpus_of, main, studied

from chat_db.hebrew.tokeniser import forms
from chat_db.studies.authorship import scans
from chat_db.studies.authorship.model import shipped
from chat_db.studies.core.corpus import spans
from chat_db.studies.seams import Seams

LENGTH, NEAR = 20_000, 500
KNOWN = ["Isaiah", "Bemidbar Rabbah", "Rashi on Bava Batra", "Rashi on Makkot"]


@dataclass(frozen=True)
class Splice:
    authors: set[str]
    parts: list[str]

    @property
    def seams(self) -> list[int]:
        return (np.cumsum([len(forms(each)) for each in self.parts[:-1]]) + 1).tolist()


def share(found: Sequence[bool]) -> str:
    return f"{sum(found)} of {len(found)} ({np.mean(found):.0%})"


class Benchmark:
    def __init__(self, folds: Folds) -> None:
        self.folds, self.random = folds, np.random.default_rng(0)
        self.school = pl.read_csv(folds.corpora / "school" / "metadata.csv").sort("work").to_dicts()
        own = sorted({each["author"] for each in self.school})
        # Any two authors of the school corpus are unknown to one of three models.
        self.unseen = [{"Rashbam", *own} - set(own[at::3]) for at in range(3)]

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
            own = {work: named.pop(work) for work in list(named) if named[work].authors <= unseen}
            with corpus_of(warehouse) as corpus:
                texts = spans(corpus.documents.filter(pl.col("work").is_in(list(own))), "work")
                corpus.documents = corpus.documents.clear()  # as if each were alone in the warehouse
                for found in scans.scan(corpus, texts, self.folds.without(unseen)):
                    yield own[found.work], found

    def _report(self, name: str, splices: list[Splice]) -> Lines:
        hits, covered, widths, grouped, claims, missed = [], [], [], [], [], []
        for splice, found in self._tried(name, splices):
            truth, places = np.array(splice.seams), np.array(found.bounds[1:-1])
            hits += (own := [bool((np.abs(places - each) <= NEAR).any()) for each in truth])
            if all(own):
                grouped.append(found.search.hands == [0, 1, 0][: len(truth) + 1])
            else:
                missed.append(" and ".join(sorted(splice.authors)))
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

    def joins(self) -> Lines:
        yield from self._report("joins", [self._joined(*pair) for pair in self._pairs(False, 14_000, 14_000)])

    def insertions(self) -> Lines:
        for length in (2000, 5000):
            pairs = self._pairs(False, LENGTH - length, length)
            made = [
                self._inserted(host, self._excerpt(other, length), other["author"]) for host, other in pairs
            ]
            yield from self._report(f"insertions-{length}", made)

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

    def known(self) -> Lines:
        for name, model in (("shipped", shipped()), ("unseen", self.folds.without(["Rashi", "Rashbam"]))):
            for work in KNOWN:
                yield f"{name}: {' '.join(studied(self.folds.training, Seams(work=work), model).sentences)}"


if __name__ == "__main__":
    main(Benchmark, "joins,insertions,no_seams,known", __doc__)
