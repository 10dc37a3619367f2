"""Speed and size against the scripts that a scholar would write, as ratios measured in this run.

    python benchmarks/speed.py [--shared ../shared] [--scratch DIR] [--quick]

It takes about ten minutes and several GB of scratch disk. --quick leaves out the corpus of 139 million words.
"""

import argparse
import json
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import duckdb
from scipy import sparse

from chat_db import Warehouse
from chat_db.learners.unmasking import Side, unmask
from chat_db.studies import study_class
from chat_db.studies.core import runs

SWAPS = ["בדלר", "בלשת", "דראע", "לתהח", "רשבא"]  # two pairs of letters that trade places in each copy
FEW = ["Teshuvot haRashba part IV", "Teshuvot haRashba part V", "Ramban on Genesis"]
QUESTIONED = "mishmeret-habayit.txt", "Mishmeret HaBayit"
VIEWS = [f"{name}_frequencies" for name in ("form", "word", "affix", "stem", "variant")]
VIEWS += ["ngram_frequencies(2)", "char_ngram_frequencies(3)"]


@dataclass
class Process:
    seconds: float
    gigabytes: float
    output: str


def process(*arguments: object) -> Process:
    """Runs Python as a whole process, and measures its time and its peak memory."""
    start = time.perf_counter()
    command = [sys.executable, "-B", *map(str, arguments)]
    child = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
    output = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command} failed:\n{output[-2000:]}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Process(time.perf_counter() - start, usage.ru_maxrss * unit / 1e9, output)


def chat_db(warehouse: Path, *arguments: object) -> Process:
    return process("-m", "chat_db", "-w", warehouse, *arguments)


def middle(attempts: list[Process]) -> Process:
    return sorted(attempts, key=lambda each: each.seconds)[len(attempts) // 2]


def timed(action, times: int) -> float:
    """The median time of an action in this process, after one run to warm up."""
    seconds = []
    for _ in range(times + 1):
        start = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds[1:])


def row(work: str, measured: str, figure: float) -> None:
    print(f"| {work} | {measured} | {figure:.2f} |", flush=True)


def ratio(work: str, ours: float, other: float) -> None:
    row(work, f"{ours:.3g} s against {other:.3g} s", ours / other)


def words(warehouse: Path) -> int:
    return Warehouse(warehouse).sql("select sum(words) from works").item()


def ingest_library(shared: Path, scratch: Path) -> float:
    library, warehouse = scratch / "library", scratch / "library-warehouse"
    baselines, ingests = [], []
    for _ in range(3):
        shutil.rmtree(warehouse, ignore_errors=True)
        baselines.append(process(shared / "baselines/count_words.py", library))
        ingests.append(chat_db(warehouse, "ingest", library))
    baseline, ingest = middle(baselines), middle(ingests)
    ratio("Ingest the library, against count_words.py", ingest.seconds, baseline.seconds)
    row("Its memory", "GB", max(each.gigabytes for each in ingests))
    row("Its warehouse", "MB", (warehouse / "chat.duckdb").stat().st_size / 1e6)
    counted = int(baseline.output.split()[0])
    row(
        "Its words, against the script's",
        f"{words(warehouse):,} against {counted:,}",
        words(warehouse) / counted,
    )
    chat_db(warehouse, "unmask", FEW[0], "--against", FEW[1])
    refresh = middle([chat_db(warehouse, "refresh") for _ in range(3)])
    ratio("Refresh with nothing changed, against the ingest", refresh.seconds, ingest.seconds)
    book = scratch / "book.txt"
    book.write_text(
        " ".join((shared / "corpora/responsa/ran-shabbat.txt").read_text("utf-8").split()[20:]), "utf-8"
    )
    additions = []
    for _ in range(3):
        copy = shutil.copytree(warehouse, scratch / "grown", dirs_exist_ok=True)
        additions.append(chat_db(copy, "ingest", book))
    added = words(copy) - words(warehouse)
    ratio(f"Add a book of {added:,} words, against the ingest", middle(additions).seconds, ingest.seconds)
    return ingest.seconds / words(warehouse)


def ingest_largest(scratch: Path, library_rate: float) -> Path:
    """The library and five copies of it. Each copy swaps some letters, so its works and many forms are new."""
    for number, (a, b, c, d) in enumerate(SWAPS):
        swap = str.maketrans(a + b + c + d, b + a + d + c)
        for path in (scratch / "library").rglob("*.json"):
            book = json.loads(path.read_bytes())
            book["title"] += f" (copy {number})"
            target = scratch / "copies" / str(number) / path.relative_to(scratch / "library")
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(json.dumps(book, ensure_ascii=False).translate(swap), "utf-8")
    warehouse = scratch / "largest"
    ingest = chat_db(warehouse, "ingest", scratch / "library", *sorted((scratch / "copies").iterdir()))
    count = words(warehouse)
    measured = f"{ingest.seconds:.0f} s for {count:,} words"
    row(
        "Ingest the largest corpus: time per word, against the library's",
        measured,
        ingest.seconds / count / library_rate,
    )
    row("Its memory", "GB", ingest.gigabytes)
    row("Its warehouse", "MB", (warehouse / "chat.duckdb").stat().st_size / 1e6)
    return warehouse


def few_works(largest: Path, scratch: Path) -> None:
    large, small = Warehouse(largest), Warehouse(scratch / "few")
    small.ingest(*large.sql(f"select distinct file from documents where work in {FEW}")["file"])
    for view in VIEWS:
        query = (
            f"select count(*), sum(frequency), max(feature) from {view} "
            f"join documents using (document_id) where work = '{FEW[0]}'"
        )
        seconds = []
        for warehouse in (large, small):
            with warehouse.database.read() as connection:
                seconds.append(
                    timed(lambda connection=connection, query=query: connection.execute(query).fetchall(), 9)
                )
        whole = [
            middle([chat_db(each.folder, "sql", query) for _ in range(3)]).seconds for each in (large, small)
        ]
        ratio(f"`{view}` of one work, against a warehouse of three: the command", *whole)
        ratio("The query alone", *seconds)
    study = study_class("unmask").parse({"work": FEW[0], "against": FEW[1:]})
    ratio(
        "Computing a study of three works, likewise",
        *(timed(lambda w=w: runs.compute(w.database, study), 3) for w in (large, small)),
    )
    result = runs.compute(small.database, study)

    def publish(warehouse: Warehouse) -> None:
        with warehouse.database.write() as connection:
            runs.store(connection, result, "published")

    ratio("Publishing its result, likewise", *(timed(lambda w=w: publish(w), 3) for w in (large, small)))


def corpus_wide(largest: Path) -> None:
    top = "select feature, sum(count) as total from {} group by feature order by total desc limit 20"
    views = {
        "words": "word_frequencies",
        "affixes": "affix_frequencies",
        "stems": "stem_frequencies",
        "bigrams": "ngram_frequencies(2)",
    }
    queries = {f"Corpus-wide top {name}": top.format(view) for name, view in views.items()}
    queries["A corpus-wide concordance of אפוטרופוס"] = "from concordance('אפוטרופוס')"
    for work, query in queries.items():
        done = chat_db(largest, "sql", query, "--format", "csv")
        row(work, f"{done.seconds:.1f} s; GB", done.gigabytes)


def unmasking(shared: Path, scratch: Path) -> None:
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(shared / "baselines"))
    import unmask_sklearn as script

    authors = shared / "corpora/authors"
    baseline = process(shared / "baselines/unmask_sklearn.py", authors, QUESTIONED[0])
    samples = {path.name: script.samples(path) for path in authors.glob("*.txt")}
    counter = script.CountVectorizer(analyzer=list).fit(each for work in samples.values() for each in work)
    sides = {
        name: Side(sparse.csr_array(counter.transform(work), dtype=float)) for name, work in samples.items()
    }
    questioned = sides.pop(QUESTIONED[0])
    curve = timed(lambda: [unmask(questioned, side, repeats=1) for side in sides.values()], 3) / len(sides)
    theirs = float(baseline.output.splitlines()[-1].split()[0])
    row(
        "A curve at the script's settings: times faster",
        f"{curve:.3g} s against {theirs:.3g} s",
        theirs / curve,
    )
    chat_db(scratch / "authors", "ingest", authors)
    whole = middle([chat_db(scratch / "authors", "unmask", QUESTIONED[1]) for _ in range(3)]).seconds
    measured = f"{whole:.3g} s against {baseline.seconds:.3g} s"
    row(
        f"`unmask` for {len(sides)} curves, five repeats each: times faster",
        measured,
        baseline.seconds / whole,
    )
    for arguments in (["--help"], ["sql", "from works"]):
        done = process("-X", "importtime", "-m", "chat_db", "-w", scratch / "authors", *arguments)
        loaded = sum(f" {name}\n" in done.output for name in ("sklearn", "scipy", "matplotlib"))
        row(f"Learning and chart libraries that `{arguments[0]}` loads", f"{done.seconds:.2f} s", loaded)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path(__file__).resolve().parents[2] / "shared")
    parser.add_argument("--scratch", type=Path, help="where to make the temporary folder")
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    print(
        f"{platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, DuckDB {duckdb.__version__}\n"
    )
    print("| work | measured | figure |\n|---|---|---|")
    with tempfile.TemporaryDirectory(dir=options.scratch) as folder:
        scratch = Path(folder)
        with tarfile.open(options.shared / "corpora/library.tar.xz") as archive:
            archive.extractall(scratch, filter="data")
        rate = ingest_library(options.shared, scratch)
        largest = scratch / "library-warehouse" if options.quick else ingest_largest(scratch, rate)
        few_works(largest, scratch)
        corpus_wide(largest)
        unmasking(options.shared, scratch)


if __name__ == "__main__":
    main()
