"""Speed and size against the scripts that a scholar would write, as ratios measured in this run.

    python benchmarks/speed.py [--shared ../shared] [--scratch DIR] [--quick]

It takes about fifteen minutes and 8 GB of scratch disk. --quick leaves out the corpus of 139 million words.
"""

import json
import shutil
import sys
from functools import partial
from pathlib import Path
from unittest.mock import patch

from scipy import sparse
from timing import chat_db, in_turns, middle, parser, process, with_library

from chat_db import Warehouse
from chat_db.learners.unmasking import Side, unmask
from chat_db.store import spare
from chat_db.studies import study_class
from chat_db.studies.core import runs

SWAPS = ["בדלר", "בלשת", "דראע", "לתהח", "רשבא"]  # two pairs of letters that trade places in each copy
FEW = ["Teshuvot haRashba part IV", "Teshuvot haRashba part V", "Ramban on Genesis"]
QUESTIONED = "mishmeret-habayit.txt", "Mishmeret HaBayit"
VIEWS = [f"{name}_frequencies" for name in ("word", "function_word", "form", "affix", "stem", "variant")]
VIEWS += ["ngram_frequencies(2)", "char_ngram_frequencies(3)"]
TOP = "select feature, sum(count) as total from {} group by feature order by total desc limit 20"
FLOOR = "select form_id, count(*) as total from store.tokens group by form_id order by total desc limit 20"
RARE, UNCOMMON = "אנדרולומוסיא", "אפוטרופוס"
QUESTIONS = {
    "The commonest words": TOP.format("word_frequencies"),
    "One word's count by work": "select work, sum(count) from word_frequencies join documents using (document_id) "
    f"where feature = '{UNCOMMON}' group by work",
    **{
        f"`{macro}('{word}')`": f"from {macro}('{word}')"
        for word in (RARE, UNCOMMON)
        for macro in ("concordance", "search")
    },
    f"`collocations('{UNCOMMON}')`": f"from collocations('{UNCOMMON}')",
    "The commonest pairs of words": TOP.format("ngram_frequencies(2)"),
}
WITH_LIBLINEAR = """
from sklearn.svm import LinearSVC
from chat_db.cli import main
from chat_db.learners import classifier
classifier.LEARNERS["svm"] = lambda seed: LinearSVC(class_weight="balanced", fit_intercept=False, random_state=seed)
main()
"""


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


def fetch(connection, query: str) -> int:
    return len(connection.sql(query).pl())


def questions(library: Path) -> None:
    with Warehouse(library).database.read() as connection:
        for question, query in QUESTIONS.items():
            ask = partial(fetch, connection, query)
            ratio(
                f"{question}, {ask():,} rows, against the floor",
                *in_turns(ask, partial(fetch, connection, FLOOR), times=7),
            )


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
        with large.database.read() as first, small.database.read() as second:
            both = in_turns(partial(fetch, first, query), partial(fetch, second, query), times=9)
        ratio(f"`{view}` of one work, against a warehouse of three", *both)
    study = study_class("unmask").parse({"work": FEW[0], "against": FEW[1:]})
    both = in_turns(*(partial(runs.compute, each.database, study) for each in (large, small)), times=3)
    ratio("Computing a study of three works, likewise", *both)
    result = runs.compute(small.database, study)

    def publish(warehouse: Warehouse) -> None:
        with warehouse.database.write() as connection:
            runs.store(connection, result, "published")

    stored, in_small = in_turns(partial(publish, large), partial(publish, small), times=5)
    ratio("Storing its result, likewise", stored, in_small)
    with patch.object(spare, "LEAST_BYTES", float("inf")):
        ratio(
            "Storing it, against a whole copy of the file",
            stored,
            *in_turns(partial(publish, large), times=5),
        )


def corpus_wide(largest: Path) -> None:
    views = {
        f"The commonest {name}": TOP.format(f"{view}_frequencies")
        for name, view in (("affixes", "affix"), ("stems", "stem"))
    }
    for question, query in (QUESTIONS | views).items():
        done = chat_db(largest, "sql", query, "--format", "csv")
        row(f"{question}, in the largest corpus", f"{done.seconds:.1f} s; GB", done.gigabytes)
    done = chat_db(largest, "export", "tokens", "-o", largest / "tokens.parquet")
    row("Exporting all its tokens to Parquet", f"{done.seconds:.1f} s; GB", done.gigabytes)


def classifying(authors: Path) -> None:
    arguments = ["-w", authors, "classify", "--label", "author"]
    theirs = process("-c", WITH_LIBLINEAR, *arguments).seconds
    ours = middle([process("-m", "chat_db", *arguments) for _ in range(3)]).seconds
    ratio("`classify --label author`, against the same with scikit-learn's LinearSVC", ours, theirs)
    network = middle([process("-m", "chat_db", *arguments, "--learner", "ann") for _ in range(3)]).seconds
    ratio("With `--learner ann`, against the default", network, ours)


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
    (curves,) = in_turns(lambda: [unmask(questioned, side, repeats=1) for side in sides.values()], times=3)
    curve = curves / len(sides)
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
    arguments = parser(__doc__)
    arguments.add_argument("--quick", action="store_true")
    options = arguments.parse_args()
    with with_library(options) as scratch:
        print("| work | measured | figure |\n|---|---|---|")
        rate = ingest_library(options.shared, scratch)
        largest = scratch / "library-warehouse" if options.quick else ingest_largest(scratch, rate)
        corpus_wide(largest)  # before this process grows, as a child's peak memory starts from its parent's
        questions(scratch / "library-warehouse")
        few_works(largest, scratch)
        unmasking(options.shared, scratch)
        classifying(scratch / "authors")


if __name__ == "__main__":
    main()
