"""What the shipped model answers, figure by figure and word for word. A retrained model is recorded anew."""

import polars as pl
import pytest

from chat_db import Warehouse
from tests.support import Release
from tests.verification.writers import book, stock, verdicts

MEYUCHASOT = {
    "Ramban on Shabbat": 0.682,
    "Ran on Shabbat": 0.543,
    "Rashba IV": 0.96,
    "Rashba V": 0.974,
    "Ritva on Rosh Hashanah": 0.422,
    "Teshuvot HaRambam": 0.669,
}


@pytest.fixture(scope="module")
def responsa(shared, tmp_path_factory):
    warehouse = Warehouse(tmp_path_factory.mktemp("responsa"))
    warehouse.ingest(shared / "corpora" / "responsa")
    return warehouse


@pytest.fixture(scope="module")
def rashi(shared, tmp_path_factory):
    """Four of his commentaries on the Talmud, two on the Bible, and a work of another man."""
    names = [f"school/rashi-on-{each}" for each in ("bava-kamma", "beitzah", "berakhot", "sukkah")]
    names += ["authors/rashi-on-genesis", "authors/rashi-on-psalms", "authors/etz-chayim"]
    books = {
        name.split("/")[1]: (
            (shared / "corpora" / f"{name}.txt").read_text("utf-8").split()[:20_000],
            "Rashi" if "rashi" in name else None,
        )
        for name in names
    }
    return stock(tmp_path_factory.mktemp("rashi"), books)


def test_the_meyuchasot(responsa):
    result = responsa.verify("Meyuchasot")
    assert verdicts(result, "probability") == pytest.approx(MEYUCHASOT, abs=0.005)
    assert result.finding == (
        "Meyuchasot was probably written by the author of Rashba V and Rashba IV: their style is 37 and 24 "
        "times likelier with one author than with two. Of the other candidates, 4 are undecided."
    )


@pytest.mark.parametrize(
    ("work", "other", "sentence"),
    [
        (
            "rashi-on-beitzah",
            "rashi-on-sukkah",
            "rashi-on-beitzah and rashi-on-sukkah were probably written by one author: their style is 9.0 "
            "times likelier with one author than with two (a probability of 0.90 for one author, at even "
            "prior odds).",
        ),
        (
            "rashi-on-beitzah",
            "rashi-on-psalms",
            "Style does not settle whether rashi-on-beitzah and rashi-on-psalms were written by one author: "
            "it is only 1.7 times likelier with two authors than with one (a probability of 0.36 for one "
            "author, at even prior odds).",
        ),
        (
            "rashi-on-beitzah",
            "etz-chayim",
            "rashi-on-beitzah and etz-chayim were probably written by different authors: their style is 19 "
            "times likelier with two authors than with one (a probability of 0.05 for one author, at even "
            "prior odds).",
        ),
    ],
)
def test_the_sentence_on_a_pair(rashi, work, other, sentence):
    assert rashi.verify(work, against=other).finding == sentence


def test_no_probability_passes_the_cap(anonymous):
    assert 0.99 < anonymous["verdicts"]["probability"].max() <= 0.999


def test_an_author_is_stood_for_by_his_works_of_the_texts_genre(rashi):
    assert verdicts(rashi.verify("rashi-on-beitzah", author="Rashi"), "pooled_works") == {
        "Rashi": ["rashi-on-bava-kamma", "rashi-on-berakhot", "rashi-on-sukkah"]
    }


def test_a_long_work_is_read_from_end_to_end(tmp_path):
    warehouse = stock(tmp_path, {"long": (book(1, 0, 120_000), None), "other": (book(2, 0), None)})
    warehouse.verify("other", against="long", name="mine")
    read = warehouse.sql("select unnest(spans, recursive := true) from store.matrices where matrix = 'main'")
    thirds = read.group_by(pl.col("first_position") // 40_000).agg(
        words=(pl.col("last_position") - pl.col("first_position") + 1).sum()
    )
    assert len(thirds) == 3 and thirds["words"].min() > 8000


def test_another_model_makes_a_verdict_stale(tmp_path):
    warehouse = stock(tmp_path, {"a": (book(1, 0), None), "b": (book(2, 0), None)})
    warehouse.verify("a")
    release = Release(tmp_path)
    with (release.folder / "chat_db/studies/authorship/data/seams.npz").open("ab") as file:
        file.write(b"\0")
    assert release.run(warehouse, "sql", "select stale from studies", "--format", "csv").split() == [
        "stale",
        "true",
    ]
