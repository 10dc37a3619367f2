"""The figures of docs/parallels.md and docs/collate.md.

python benchmarks/parallels.py [SHARED] [--only links,collation,fragments,trees,speed,growth]

`collation` needs CollateX: pip install collatex Levenshtein. `growth` takes about ten minutes.
"""

import argparse
import shutil
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property
from itertools import combinations
from pathlib import Path

import polars as pl
from speed import chat_db, process

from chat_db import Warehouse

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT))
BAVLI = "category like 'Talmud / Bavli / %'"
PAIR = ["passage", "other_passage"]
Lines = Iterator[str]


class Benchmark:
    def __init__(self, shared: Path, scratch: Path) -> None:
        self.shared, self.corpora, self.scratch = shared, shared / "corpora", scratch

    def warehouse(self, name: str, *paths: Path) -> Warehouse:
        warehouse = Warehouse(self.scratch / f"{name}-warehouse")
        assert not warehouse.ingest(*paths or [self.corpora / name]).problems
        return warehouse

    def links(self) -> Lines:
        yield (
            "the script: "
            + process(
                self.shared / "baselines/parallels_skipgram.py", self.corpora / "parallels"
            ).output.strip()
        )
        found = self.warehouse("parallels").parallels("Mishnah", against="Tosefta")["parallels"]
        links = pl.read_csv(self.corpora / "parallels-links.tsv", separator="\t", infer_schema=False)
        links = links.select(passage="mishnah", other_passage="tosefta")
        for name, start in (("both orders", ""), ("Moed", "2."), ("Nezikin", "4.")):
            for kinds, rows in (("all", found), ("direct", found.filter(kind="direct"))):
                own, known = (each.filter(pl.col("passage").str.starts_with(start)) for each in (rows, links))
                share = len(known.join(own, PAIR, "semi")) / len(known)
                yield f"{name}, {kinds}: {share:.1%} of {len(known)} links, in {own.n_unique(PAIR):,} pairs"
        labels = pl.read_csv(
            Path(__file__).with_name("parallels_labels.tsv"),
            separator="\t",
            infer_schema=False,
            comment_prefix="#",
        )
        best = found.unique(PAIR, keep="first").join(links, PAIR, "anti").join(labels, PAIR)
        for name, rows in (
            ("all", best),
            ("direct", best.filter(kind="direct")),
            ("nowhere else", best.filter(elsewhere=0)),
        ):
            yield f"model-labelled pairs outside the list, {name}: {sorted(rows['label'].value_counts().rows())}"

    def collation(self) -> Lines:
        import collatex

        warehouse = self.warehouse("mishnah")
        query = "select passage, witness, list(form order by position) from tokens natural join documents group by all"
        forms = {(passage, witness): own for passage, witness, own in warehouse.sql(query).rows()}
        passages, witnesses = (sorted(set(each)) for each in zip(*forms, strict=True))
        ours = chat_db(warehouse.folder, "collate", "Mishnah").seconds
        table = warehouse.sql("from collations").pivot("witness", index="place", values="reading")
        matched = sum((table[one] == table[other]).sum() for one, other in combinations(witnesses, 2))
        diffs = sum(
            block.size
            for passage in passages
            for one, other in combinations(witnesses, 2)
            for block in SequenceMatcher(
                None, forms[passage, one], forms[passage, other], False
            ).get_matching_blocks()
        )
        yield f"equal forms in one place: {matched:,}, and by pairwise diffs {diffs:,}: {matched / diffs:.1%}"
        start = time.perf_counter()
        for passage in passages:
            given = [
                {"id": each, "tokens": [{"t": form} for form in forms[passage, each]]} for each in witnesses
            ]
            collatex.collate({"witnesses": given}, segmentation=False)
        theirs = time.perf_counter() - start
        yield f"the command {ours:.1f} s, CollateX's alignment {theirs:.0f} s: {theirs / ours:.0f} times"

    def fragments(self) -> Lines:
        """As plain text, each under a name that says nothing, and without its passages."""
        documents = self.warehouse("fragments").sql("from documents order by work, ordinal")
        leaves = (
            documents.group_by("work", maintain_order=True)
            .agg(pl.col("text").str.join(" "), "passage", "length")
            .rows()
        )
        folder = self.scratch / "leaves"
        folder.mkdir()
        for name, text, *_ in leaves:
            (folder / f"{name}.txt").write_text(text, "utf-8")
        result = self.warehouse("leaves", self.corpora / "mishnah", folder).collate("Mishnah")
        for name, _, passages, lengths in leaves:
            own = result["collations"].filter(witness=name).drop_nulls("reading").sort("position")["passage"]
            true = [passage for passage, length in zip(passages, lengths, strict=True) for _ in range(length)]
            right = sum(one == other for one, other in zip(own, true, strict=False))
            yield f"{name}: {right} of {len(true)} words in the editors' chapter; found in {sorted(set(own))}"

    def trees(self) -> Lines:
        from tests.alignment.copying import planted, splits

        text = self.warehouse("mishnah").sql(
            "select text from documents where witness = 'parma' order by ordinal"
        )
        words = " ".join(text["text"]).split()
        for size in (500, 2000):
            right = found = firm = wrong = 0
            for seed in range(10):
                copies, true = planted(words[1000 * seed :][:size], 8, seed)
                path = self.scratch / f"copies-{size}-{seed}.parquet"
                pl.DataFrame(
                    {"work": "W", "witness": list(copies), "text": map(" ".join, copies.values())}
                ).write_parquet(path)
                ours = splits(self.warehouse(path.stem, path).collate("W")["witness_branches"])
                right, found = right + (set(ours) == true), found + len(set(ours) & true)
                firm += sum(support >= 0.7 for support in ours.values())
                wrong += sum(support >= 0.7 for side, support in ours.items() if side not in true)
            yield f"8 copies of {size} words: {right} of 10 trees, {found} of 50 branches, {wrong}/{firm} firm wrong"

    @cached_property
    def library(self) -> tuple[Path, float]:
        with tarfile.open(self.corpora / "library.tar.xz") as archive:
            archive.extractall(self.scratch, filter="data")
        folder = self.scratch / "library-warehouse"
        return folder, chat_db(folder, "ingest", self.scratch / "library").seconds

    def _timed(self, name: str, *arguments: str) -> str:
        (library, ingest), folder = self.library, self.scratch / "copy"
        shutil.rmtree(folder, ignore_errors=True)
        run = chat_db(shutil.copytree(library, folder), "parallels", *arguments)
        count, long, words = (
            Warehouse(folder)
            .sql("select count(*), count(*) filter (words >= 20), (select words from runs) from parallels")
            .row(0)
        )
        return (
            f"{name}: {words:,} words, {count:,} parallels ({long:,} of 20 words), {run.seconds:.0f} s, "
            f"{run.seconds / ingest:.2f} of the ingest's {ingest:.0f} s, {run.gigabytes:.1f} GB, "
            f"a warehouse of {(folder / 'chat.duckdb').stat().st_size / 1e6:.0f} MB"
        )

    def speed(self) -> Lines:
        yield self._timed("the Bavli", "--all", "--where", BAVLI)
        yield self._timed("one work against the library", "Teshuvot haRashba part IV")

    def growth(self) -> Lines:
        for name, parts in (("a quarter of the works", 4), ("half of them", 2), ("the library", 1)):
            yield self._timed(name, "--all", "--where", f"md5_number_lower(work) % {parts} = 0")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--only", default="links,collation,fragments,trees,speed,growth")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(arguments.shared, Path(scratch))
        for section in arguments.only.split(","):
            print(f"\n{section}")
            for line in getattr(benchmark, section)():
                print(f"  {line}", flush=True)


if __name__ == "__main__":
    main()
