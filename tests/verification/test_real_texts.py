"""On real texts. The shipped model knows most of these authors: its card measures unseen ones."""

from collections import Counter

import numpy as np
import polars as pl
import pytest

from chat_db import Warehouse
from tests.verification.writers import stock, verdicts

STOCK_PHRASES = [
    "והיה זה שלום",
    "יורנו המורה לצדקה",
    "ושכרו כפול מן השמים",
    "כה דברי הקטן",
    "ואל שדי יעזור לי",
]


def test_the_meyuchasot_are_rashbas_alone_and_whatever_else_is_there(shared, tmp_path):
    warehouse = Warehouse(tmp_path)
    warehouse.ingest(*(shared / "corpora" / name for name in ("responsa", "zohar", "mishnah")))
    every = warehouse.verify(all_pairs=True)["verdicts"]
    same = every.filter(pl.col("questioned") < "a", verdict="same")  # the Zohar's strata are in lower case
    same = same.select("questioned", "candidate").rows()
    assert set(same) == {("Meyuchasot", "Rashba IV"), ("Meyuchasot", "Rashba V"), ("Rashba IV", "Rashba V")}
    among_all = dict(every.filter(questioned="Meyuchasot").select("candidate", "probability").rows())
    assert among_all["Mishnah"] <= 0.1
    alone = warehouse.verify(
        "Meyuchasot", against="Rashba", where="work = 'Meyuchasot' or work = 'Rashba IV'"
    )
    assert verdicts(alone, "probability")["Rashba"] == pytest.approx(among_all["Rashba IV"], abs=0.02)


@pytest.fixture(scope="module")
def adversaries(shared, tmp_path_factory):
    """Half of Ramban on Genesis, against its other half in disguise and against Kli Yakar aping it."""

    def read(name):
        return (shared / "corpora" / "authors" / f"{name}.txt").read_text("utf-8").split()

    def planted(words, extra):
        places = np.append(np.arange(len(words)), random.uniform(0, len(words), len(extra)))
        return np.array(words + extra)[np.argsort(places)].tolist()

    random = np.random.default_rng(0)
    ramban, rival = read("ramban-on-genesis"), read("kli-yakar-on-genesis")[:18_000]
    known, hidden = ramban[:18_000], ramban[18_000:36_000]
    theirs, own = Counter(known), Counter(rival)
    distinctive = sorted(theirs, key=lambda word: own[word] ** 0.5 - theirs[word] ** 0.5)[:30]
    books = {
        "known": known,
        "pseudonym": planted(hidden, STOCK_PHRASES * 40),
        "forgery": planted(rival, [word for word in distinctive for _ in range(theirs[word] - own[word])]),
    }
    warehouse = stock(
        tmp_path_factory.mktemp("adversaries"), {work: (words, None) for work, words in books.items()}
    )
    return warehouse.verify("known")


def test_stock_phrases_do_not_hide_an_author(adversaries):
    assert verdicts(adversaries)["pseudonym"] == "same"


def test_planted_words_do_not_make_an_author(adversaries):
    assert verdicts(adversaries)["forgery"] != "same"


def test_no_genizah_fragment_goes_to_a_witness_in_either_mode(shared, tmp_path):
    warehouse = Warehouse(tmp_path)
    warehouse.ingest(shared / "corpora" / "mishnah", shared / "corpora" / "fragments")
    sigla = [path.stem for path in (shared / "corpora" / "fragments").glob("*.xml")]
    by_forms, by_variants = (
        warehouse.scribes(fragment=sigla, features=each) for each in ("forms", "variants")
    )
    answers = by_forms["attributions"].drop("model")
    assert answers.equals(by_variants["attributions"].drop("model"))
    assert set(answers["answer"]) == {"none of these", "undecided"}
    placed = dict(
        by_forms["metrics"].filter(pl.col("metric").str.ends_with("placed")).select("metric", "value").rows()
    )
    assert placed["own_passages_placed"] >= 0.7 and placed["other_passages_placed"] <= 0.2


def test_two_parts_of_a_work_of_many_hands_are_not_one_authors(shared, tmp_path):
    warehouse = Warehouse(tmp_path)
    warehouse.ingest(shared / "corpora" / "parallels" / "tosefta.csv")
    result = warehouse.verify("Tosefta@2.1..2.3", against="Tosefta@2.4..2.9")
    assert result["verdicts"]["probability", "verdict"].row(0) == (0.5, "undecided")
    assert "reads like a work of many hands" in result.finding
