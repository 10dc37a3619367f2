import numpy as np
import pytest

from chat_db import ChatDbError
from chat_db.learners.rates import rates
from tests.support import chat_db, ingest_rows


def book(work, hits, **labels):
    return {"work": work, "text": ["זכוכית"] * hits + ["אמר"] * (1000 - hits)} | labels


@pytest.mark.parametrize("variation", [0.01, 0.5])
@pytest.mark.parametrize("works", [2, 8])
def test_an_interval_covers_the_true_rate_of_works_that_differ(works, variation):
    rng, covered, widths = np.random.default_rng(0), [], []
    for _ in range(100):
        lengths = [np.exp(rng.normal(10, 1, size)) for size in (works, 5)]
        groups = [
            (rng.poisson(words * rng.gamma(1 / variation, variation / 1000, len(words))), words)
            for words in lengths
        ]
        _, low, high = rates(groups)[0]
        covered.append(low <= 1 / 1000 <= high)
        widths.append(high / low)
    assert np.mean(covered) >= 0.88
    assert np.median(widths) < (3 if variation < 0.1 else 20)


def test_one_books_habit_does_not_pass_for_a_communitys(warehouse, texts):
    counts = {"habit": [120, 0, 0, 0], "usage": [28, 32, 31, 29], "rare": [3, 2, 4, 3]}
    lines = [
        book(f"{name} {n}", hits, community=name)
        for name, own in counts.items()
        for n, hits in enumerate(own)
    ]
    ingest_rows(warehouse, texts, [*lines, book("unplaced", 500)])
    result = warehouse.trend("זכוכית", by="community")
    habit, rare, usage = result["trends"].to_dicts()
    assert (habit["rate"], habit["works_with_hits"], usage["rate"], usage["works_with_hits"]) == (
        300,
        1,
        300,
        4,
    )
    assert habit["low"] < rare["high"]
    assert "with no community: 1 document" in " ".join(result.notes)
    result = warehouse.trend("זכוכית", by="community", where="community <> 'habit'")
    assert "for usage and rare lie apart" in result.finding


def test_a_printers_abbreviation_does_not_pass_for_a_difference(warehouse, texts):
    printed = {"spelled": "רבי יוחנן", "short": 'ר"י', "other": "רבי עקיבא"}
    lines = [
        {"work": f"{name} {n}", "passage": passage, "community": name, "text": text}
        for name, text in printed.items()
        for n in range(4)
        for passage in range(30)
    ]
    ingest_rows(warehouse, texts, lines)
    result = warehouse.trend("רבי יוחנן", by="community", where="community <> 'other'")
    assert result["trends"].select("hits", "possible").rows() == [(0, 120), (120, 0)]
    assert "one of abbreviating" in result.finding
    assert "for spelled and other lie apart" in warehouse.trend("רבי יוחנן", by="community").finding


def test_years_come_in_their_order_with_one_witness_of_each_work(warehouse, texts):
    lines = [book("a", 5, year=980), book("b", 10, year=1210), book("c", 0, year=1290, witness="x")]
    ingest_rows(warehouse, texts, [*lines, {"work": "c", "year": 1290, "witness": "y", "text": "זכוכית"}])
    table = warehouse.trend("זכוכית", by="year", step=100)["trends"]
    assert table.select("value", "works", "hits", "rate").rows() == [
        ("900 to 999", 1, 5, 50),
        ("1200 to 1299", 2, 10, 50),
    ]
    with pytest.raises(ChatDbError, match="--step needs numbers"):
        warehouse.trend("זכוכית", step=100)
    for query, by in (("זכוכית", "year"), ("שטר", "work")):
        assert "rates.png" in chat_db(warehouse, "trend", query, "--by", by).stdout
