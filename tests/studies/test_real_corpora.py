"""The main findings on the real corpora. benchmarks/experiments.py measures them all."""

import polars as pl
import pytest

from chat_db.learners.classifier import LEARNERS
from chat_db.studies.core.findings import metric
from tests.support import rows, table, write


def test_the_meyuchasot_are_rashbas(warehouse, shared):
    warehouse.ingest(shared / "corpora/responsa")
    assert rows(warehouse, "select documents from works where work = 'Meyuchasot'") == [(288,)]
    warehouse.unmask("Meyuchasot", name="meyuchasot")
    ranked = rows(warehouse, "select candidate, avg(accuracy) a from unmasking_curves group by 1 order by a")
    assert len(ranked) == 6
    assert {ranked[0][0], ranked[1][0]} == {"Rashba IV", "Rashba V"}
    assert ranked[2][1] - ranked[1][1] >= 0.08
    result = warehouse.classify("author")
    assert set(result["attributions"]["answer"]) == {"Rashba"}
    assert (result["predictions"].filter(work="Meyuchasot")["predicted"] == "Rashba").mean() >= 0.75


def test_rambams_responsa_go_to_none_of_the_others(warehouse, shared, texts):
    labels = pl.read_csv(shared / "corpora/responsa/metadata.csv").with_columns(
        pl.col("author").replace("Rambam", None)
    )
    write(texts, {"metadata.csv": table(labels.to_dicts())})
    for name in labels["file"]:
        (texts / name).write_bytes((shared / "corpora/responsa" / name).read_bytes())
    warehouse.ingest(texts)
    result = warehouse.classify("author")
    answers = dict(result["attributions"].select("questioned", "answer").rows())
    assert answers["Meyuchasot"] == "Rashba" and answers["Teshuvot HaRambam"] in (
        "none of these",
        "undecided",
    )
    ramban = result["predictions"].filter(pl.col("passage").is_in(["283", "284", "288"]), work="Meyuchasot")
    assert ramban["score"].max() < 0.9
    assert (result["predictions"].filter(work="Teshuvot HaRambam")["predicted"] == "Rashba").mean() < 0.5


def test_raya_mehemna_lies_between(warehouse, shared):
    warehouse.ingest(shared / "corpora/zohar")
    result = warehouse.triangulate("idra", "midrash-haneelam", "raya-mehemna")
    assert result["pair_accuracies"]["accuracy"].min() >= 0.95
    assert result.finding.startswith("raya-mehemna lies between")


@pytest.mark.parametrize(("features", "floor"), [("forms", 0.95), ("variants", 0.85)])
def test_scribes_reach_the_reference_figures(warehouse, shared, features, floor):
    warehouse.ingest(shared / "corpora/mishnah")
    assert metric(warehouse.scribes(features=features).tables, "accuracy")[""] >= floor
    top = rows(
        warehouse,
        "select feature from feature_entropy where count >= 10 order by h_prime desc, feature limit 100",
    )
    assert all(2 <= len(form) <= 9 for (form,) in top)
    assert sum("'" in form or '"' in form for (form,) in top) > 70


def test_the_length_of_documents_does_not_pass_for_style(warehouse, shared, texts):
    """One book is dealt to two classes, in long documents to one and in short ones to the other."""
    words = (shared / "corpora/authors/teshuvot-iv.txt").read_text("utf-8").split()
    lines = []
    for stretch in range(40):
        size = (1000, 125)[stretch % 2]
        starts = range(stretch * 1000, (stretch + 1) * 1000, size)
        labels = {"author": f"of {size}", "work": f"{size}.{stretch % 5}"}
        lines += [labels | {"text": " ".join(words[start : start + size])} for start in starts]
    write(texts, {"all.csv": table(lines)})
    warehouse.ingest(texts)
    for learner in LEARNERS:
        result = warehouse.classify("author", learner=learner)
        assert metric(result.tables, "balanced_accuracy")[""] < 0.7, learner
