from collections import Counter

import numpy as np
import polars as pl
import pytest

from chat_db import Warehouse
from chat_db.studies.verify import calibrations
from tests.verification.writers import stock, verdicts

STOCK_PHRASES = [
    "והיה זה שלום",
    "יורנו המורה לצדקה",
    "ושכרו כפול מן השמים",
    "כה דברי הקטן",
    "ואל שדי יעזור לי",
]
OTHERS = ["radak-on-genesis", "ralbag-on-job", "or-chadash", "teshuvot-iv", "pele-yoetz", "rashi-on-psalms"]


def test_the_shipped_calibration_has_seen_no_author_of_the_test_corpora(shared):
    learned = pl.read_csv(calibrations.SHIPPED.with_name("training_works.csv"))
    assert set(calibrations.load().authors) == set(learned["author"])
    for corpus in ("authors", "responsa"):
        tested = pl.read_csv(shared / "corpora" / corpus / "metadata.csv")
        assert not set(tested["author"]) & set(learned["author"])


def test_the_meyuchasot_are_rashbas_and_rambam_is_nobody_there(shared, tmp_path):
    warehouse = Warehouse(tmp_path)
    warehouse.ingest(shared / "corpora" / "responsa")
    result = warehouse.verify(
        "Meyuchasot", against=["Rashba", *warehouse.sql("from works where author > ''")["work"]]
    )
    assert len(result["verdicts"]) == 7
    assert set(result["verdicts"].filter(verdict="same")["candidate"]) == {"Rashba", "Rashba IV", "Rashba V"}
    assert "same" not in verdicts(warehouse.verify("Teshuvot HaRambam")).values()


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
    } | {name: read(name)[:18_000] for name in OTHERS}
    warehouse = stock(
        tmp_path_factory.mktemp("adversaries"), {work: (words, None) for work, words in books.items()}
    )
    return warehouse.verify("known", against=["pseudonym", "forgery"])


def test_stock_phrases_do_not_hide_an_author(adversaries):
    assert verdicts(adversaries)["pseudonym"] == "same"
    parting = adversaries["evidence_words"].filter(candidate="pseudonym", evidence="phrase_gap")["feature"]
    assert any(pair in phrase for pair in parting for phrase in STOCK_PHRASES)


def test_planted_words_do_not_make_an_author(adversaries):
    assert verdicts(adversaries)["forgery"] != "same"
