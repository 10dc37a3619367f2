"""Every command at a usual input and at ten times as much.

    python benchmarks/growth.py [--shared ../shared] [--scratch DIR] [INPUT ...]

The texts are those of three commentators in the library, cut to size. Commands are timed in this process, so that the
start of Python does not flatter the ratio. It takes about a quarter of an hour.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import mkdtemp

import polars as pl
from timing import parser, seconds, with_library

from chat_db import Warehouse

AUTHORS = ["Rashi", "Tosafot", "Kessef Mishneh"]
LETTERS = "אבגדהזחטלסעקרשת"  # those without a final form, less ו and י
Commands = Iterator[tuple[str, Callable[[], object]]]


class Inputs:
    """Each public method makes one kind of input at a scale of 1 or 10, and gives the commands to time on it."""

    def __init__(self, shared: Path, library: Path, scratch: Path) -> None:
        self._scratch = scratch
        source = Warehouse(scratch / "source")
        source.ingest(*(each for name in AUTHORS for each in library.rglob(f"{name} on *") if each.is_dir()))
        query = "select text from documents where starts_with(work, ?) order by work, ordinal"
        self._words = [" ".join(source.query(query, name)["text"]).split() for name in AUTHORS]
        source.ingest(shared / "corpora/mishnah")
        self._mishnah = source.query(
            "select work, witness, passage, text from documents where witness is not null"
        )

    def _place(self) -> tuple[Warehouse, Path]:
        (texts := Path(mkdtemp(dir=self._scratch), "texts")).mkdir()
        return Warehouse(texts.parent / "warehouse"), texts

    def _table(self, works: int, documents: int, words: int) -> tuple[Warehouse, Path]:
        """The authors take turns, and the last work in ten has no author."""
        warehouse, texts = self._place()
        streams = [iter(each) for each in self._words]
        rows = [
            (f"work {work}", None if work % 10 == 9 else AUTHORS[work % 3], f"{work // 2}.", passage, text)
            for work in range(works)
            for passage in range(1, documents + 1)
            if (text := " ".join(islice(streams[work % 3], words)))
        ]
        table = pl.DataFrame(
            rows, ["work", "author", "pair", "passage", "text"], orient="row", infer_schema_length=None
        )
        table.write_csv(texts / "texts.csv")
        return warehouse, texts

    def works(self, scale: int) -> Commands:
        """20 and 200 works of 6,000 words"""
        warehouse, texts = self._table(20 * scale, 10, 600)
        study = partial(warehouse.study, charts=True)
        yield "ingest", partial(warehouse.ingest, texts)
        yield "classify", partial(study, "classify", label="author")
        yield "classify, a class to two works", partial(study, "classify", label="pair")
        yield "verify WORK", partial(study, "verify", work="work 9", author=AUTHORS)
        yield "verify --author", partial(study, "verify", author=["Rashi"])
        yield "unmask", partial(study, "unmask", work="work 9")
        yield "compare", partial(study, "compare")
        yield "parallels --all", partial(study, "parallels", all=True)
        yield "trend", partial(study, "trend", query="אמר")
        yield "report", partial(warehouse.report, path=texts.parent / "report.html")
        yield "status", warehouse.status
        yield "remove", partial(warehouse.remove, "work 0")

    def documents(self, scale: int) -> Commands:
        """1,000 and 10,000 documents of 300 words"""
        warehouse, texts = self._table(10, 100 * scale, 300)
        yield "ingest", partial(warehouse.ingest, texts)
        for learner in ("svm", "ann", "winnow", "bayes", "delta"):
            yield f"classify --learner {learner}", partial(warehouse.classify, "author", learner=learner)
        yield "search", lambda: warehouse.search("אמר").lines()
        yield "sql", partial(warehouse.sql, "from keyness('author', 'Rashi')")
        for ending, source in (
            ("csv", "tokens"),
            ("parquet", "tokens"),
            ("jsonl", "tokens"),
            ("xlsx", "documents"),
        ):
            yield f"export to {ending}", partial(warehouse.export, source, texts.parent / f"export.{ending}")

    def length(self, scale: int) -> Commands:
        """works of 20,000 and 200,000 words, each one document"""
        warehouse, texts = self._table(6, 1, 20_000 * scale)
        study = partial(warehouse.study, charts=True)
        yield "ingest", partial(warehouse.ingest, texts)
        yield "verify WORK", partial(study, "verify", work="work 0")
        yield "unmask", partial(study, "unmask", work="work 0")
        yield "seams", partial(study, "seams", work="work 0")
        yield "triangulate", partial(study, "triangulate", works=["work 0", "work 1", "work 2"])
        yield "parallels WORK", partial(study, "parallels", work="work 0")
        yield "search", lambda: warehouse.search("אמר").lines()

    def chapters(self, scale: int) -> Commands:
        """30 and 300 chapters in six witnesses"""
        warehouse, texts = self._place()
        copies = (
            self._mishnah.with_columns(
                pl.col("text").str.replace_many(list(LETTERS), list(LETTERS[copy:] + LETTERS[:copy])),
                passage=pl.format(f"{copy + 1}.{{}}", "passage"),
            )
            for copy in range(scale)
        )
        pl.concat(copies).write_csv(texts / "texts.csv")
        warehouse.ingest(texts)
        yield "scribes", partial(warehouse.study, "scribes", charts=True)
        yield "collate", partial(warehouse.study, "collate", "collated", True, work=self._mishnah["work"][0])
        for ending in ("docx", "xml"):
            yield (
                f"export to {ending}",
                partial(warehouse.export, "collated", texts.parent / f"export.{ending}"),
            )

    def files(self, scale: int) -> Commands:
        """100 and 1,000 files, each ingested by its own name"""
        warehouse, texts = self._place()
        stream, paths = iter(self._words[0]), [texts / f"{number}.txt" for number in range(100 * scale)]
        for path in paths:
            path.write_text(" ".join(islice(stream, 300)), "utf-8")
        pl.DataFrame({"file": [each.name for each in paths], "author": "Rashi"}).write_csv(
            texts / "metadata.csv"
        )
        yield "ingest", partial(warehouse.ingest, *paths)
        yield "an idle refresh", warehouse.refresh
        yield "status", warehouse.status

    def studies(self, scale: int) -> Commands:
        """5 and 50 saved studies"""
        warehouse, texts = self._table(3, 10, 600)
        warehouse.ingest(texts)
        for number in range(5 * scale):
            warehouse.trend("אמר", where=f"length > {number}", name=f"study {number}")
        yield "refresh --all", partial(warehouse.refresh, everything=True)
        yield "studies list", warehouse.studies
        yield "studies save", partial(warehouse.save_studies, texts.parent / "studies.toml")
        yield "studies load", partial(warehouse.load_studies, texts.parent / "studies.toml", replace=True)


def main() -> None:
    kinds = [name for name in vars(Inputs) if not name.startswith("_")]
    arguments = parser(__doc__)
    arguments.add_argument("inputs", nargs="*", help=f"some of: {', '.join(kinds)}")
    options = arguments.parse_args()
    with with_library(options) as scratch:
        inputs = Inputs(options.shared, scratch / "library", scratch)
        for name in options.inputs or kinds:
            commands = getattr(inputs, name)
            print(f"| **{commands.__doc__}** | | | |", flush=True)
            for _ in range(2):  # the first time loads the libraries and the models
                small = {command: seconds(action) for command, action in commands(1)}
            for command, action in commands(10):
                large = seconds(action)
                print(
                    f"| `{command}` | {small[command]:.2f} s | {large:.2f} s | {large / small[command]:.1f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
