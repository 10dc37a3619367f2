"""Reruns the papers' experiments on the real corpora, and prints the figures of docs/experiments.md.

python benchmarks/experiments.py [--shared ../shared]
"""

import argparse
import shutil
import tempfile
from collections import Counter
from itertools import cycle, product
from pathlib import Path

import numpy as np
import polars as pl

from chat_db import Warehouse
from chat_db.learners.rates import rates
from chat_db.studies import study_class
from chat_db.studies.core import runs
from chat_db.studies.core.findings import NONE, UNDECIDED, metric

SEEDS = range(10)


def load(folder: Path, scratch: Path) -> Warehouse:
    warehouse = Warehouse(scratch / f"{folder.name}-warehouse")
    assert not warehouse.ingest(folder).problems
    return warehouse


def run(warehouse: Warehouse, kind: str, **options: object) -> runs.Result:
    return runs.compute(warehouse.database, study_class(kind).parse(options))


def spread(values: list[float]) -> str:
    extremes = f"from {min(values):.1%} to {max(values):.1%}"
    return f"{values[0]:.1%} (over {len(values)} seeds {np.mean(values):.1%}, {extremes})"


def responsa(corpora: Path, scratch: Path) -> None:
    warehouse = load(corpora / "responsa", scratch)
    means = metric(run(warehouse, "unmask", work="Meyuchasot").tables, "mean_accuracy")
    print(
        "Unmasking:", {name: round(mean, 2) for name, mean in sorted(means.items(), key=lambda each: each[1])}
    )
    for learner, words in [("svm", "function"), ("winnow", "function"), ("svm", "non-content")]:
        result = run(
            warehouse, "classify", label="author", learner=learner, features=f"{words}-words,affixes"
        )
        guesses = result["predictions"].filter(work="Meyuchasot").group_by("document_id")
        share = guesses.agg((pl.col("predicted") == "Rashba").mean() > 0.5)["predicted"].mean()
        print(f"{learner}, {words} words: {result.finding} Responsa given to Rashba: {share:.1%}.")
        pairs = result["pair_accuracies"]["accuracy"]
        print(f"  Pairs: {pairs.min():.1%} to {pairs.max():.1%}")
    control = shutil.copytree(corpora / "responsa", scratch / "control", copy_function=shutil.copyfile)
    labels = pl.read_csv(control / "metadata.csv").with_columns(pl.col("author").replace("Rambam", None))
    labels.write_csv(control / "metadata.csv")
    control.chmod(0o755)
    result = run(load(control, scratch), "classify", label="author")
    named = (result["predictions"].filter(work="Teshuvot HaRambam")["predicted"] == "Rashba").mean()
    print(f"Without Rambam's label: {result.finding} His rows that name Rashba: {named:.1%}.")


def zohar(corpora: Path, scratch: Path) -> None:
    result = run(
        load(corpora / "zohar", scratch), "triangulate", works=["idra", "midrash-haneelam", "raya-mehemna"]
    )
    print(result.finding)
    print(result["pair_accuracies"].select("model", "first_class", "second_class", "accuracy"))
    print(result["attributions"].select("model", "questioned", "candidate", "share"))
    print(
        result["metrics"].filter(
            pl.col("metric").is_in(["aramaic_share", "angle", "accuracy_after_unmasking"])
        )
    )


def mishnah(corpora: Path, scratch: Path) -> None:
    warehouse = load(corpora / "mishnah", scratch)
    four = "witness in ('kaufmann', 'parma', 'cambridge', 'munich')"
    for name, options in {
        "six": {},
        "six, as in the paper": {"letters": 0},
        "four": {"where": four},
        "six, by variants": {"features": "variants"},
    }.items():
        results = [run(warehouse, "scribes", seed=seed, **options) for seed in SEEDS]
        print(f"Scribes, {name}:", spread([metric(each.tables, "accuracy")[""] for each in results]))
        wrong = results[0]["predictions"].filter(pl.col("actual") != pl.col("predicted"))
        print("  Errors:", Counter(wrong.select("actual", "predicted").rows()).most_common())


def communities(warehouse: Warehouse) -> None:
    options = {
        "label": "community",
        "where": "community <> 'Provencal'",
        "features": "stems",
        "learner": "ann",
    }
    result = run(warehouse, "classify", **options)
    print(result.finding, *result.notes)
    results = [
        run(warehouse, "classify", **options, hold_out="none", split="70/30", seed=seed) for seed in SEEDS
    ]
    for network, inputs in metric(results[0].tables, "inputs").items():
        print(
            f"70/30, {network} of {inputs:.0f} stems:",
            spread([1 - metric(each.tables, "error")[network] for each in results]),
        )


def fragments(corpora: Path, scratch: Path) -> None:
    """Each witness in turn is absent, and the others have lost a fifth of their chapters, which are the fragments."""
    query = "select work, witness, passage, text from documents order by witness, ordinal"
    whole = load(corpora / "mishnah", scratch)
    chapters = whole.sql(query).with_columns(
        chapter=pl.int_range(pl.len()).over("witness"), scribe=pl.col("witness").rank("dense").cast(int)
    )
    for name, shift in (("that the others have", 1), ("that no witness has", 0)):
        outcomes: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
        for absent, fifth in zip(chapters["witness"].unique().sort(), cycle(range(5))):
            is_absent = pl.col("witness") == absent
            is_lost = (pl.col("chapter") + shift * pl.col("scribe")) % 5 == fifth
            kept = chapters.filter(is_lost | ~is_absent).with_columns(true="witness")
            kept = kept.with_columns(witness=pl.when(~is_lost).then("witness")).drop("chapter", "scribe")
            folder = scratch / f"leaves-{shift}-{absent}-{fifth}"
            folder.mkdir()
            kept.write_parquet(folder / "leaves.parquet")
            warehouse = load(folder, scratch)
            guesses = run(warehouse, "scribes")["predictions"].filter(pl.col("actual").is_null())
            truth = warehouse.sql('select document_id, "true" from documents')
            for given, true in guesses.join(truth, "document_id").select("predicted", "true").rows():
                kind = given if given in (NONE, UNDECIDED) else "its own" if given == true else "another"
                outcomes[true != absent][kind] += 1
        print(f"Chapters {name}, of a witness:", dict(outcomes[True]), "of none:", dict(outcomes[False]))
    whole.ingest(corpora / "fragments")
    sigla = [path.stem for path in (corpora / "fragments").glob("*.xml")]
    answers = run(whole, "scribes", fragment=sigla)["attributions"].unique("questioned")["answer"]
    print("Genizah fragments:", Counter(answers))


def trend_intervals() -> None:
    """How often the interval of `trend` covers the true rate, where works' rates are drawn around it."""
    rng = np.random.default_rng(0)
    for spread in (0.1, 0.5, 1, 1.5):  # the standard deviation of the works' rates, over their mean
        covered = []
        for rate, works, _ in product((2e-5, 3e-4, 3e-3), (1, 2, 4, 12), range(100)):
            lengths = [np.exp(rng.normal(10, 1, size)) for size in (works, 3, 6)]
            own = [rate * rng.gamma(spread**-2, spread**2, len(words)) for words in lengths]
            groups = [(rng.poisson(each * words), words) for each, words in zip(own, lengths, strict=True)]
            _, low, high = rates(groups)[0]
            covered.append(low <= rate <= high)
        print(
            f"Trend intervals at a spread of {spread}: {np.mean(covered):.1%} of {len(covered):,} cover the rate"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path(__file__).resolve().parents[2] / "shared")
    corpora = parser.parse_args().shared / "corpora"
    pl.Config(tbl_rows=20, tbl_hide_column_data_types=True, fmt_str_lengths=40, float_precision=3)
    with tempfile.TemporaryDirectory() as folder:
        for experiment in (responsa, zohar, mishnah, fragments):
            experiment(corpora, Path(folder))
        communities(load(corpora / "authors", Path(folder)))
    trend_intervals()


if __name__ == "__main__":
    main()
