"""WORK@FROM..TO, wherever a work is named."""

import numpy as np
import pytest

from chat_db import ChatDbError, Warehouse
from chat_db.demo.generate import Hand
from chat_db.progress import Progress
from chat_db.store.inputs import Inputs
from chat_db.studies.core.corpus import Corpus
from tests.support import ingest_rows, prose, rows, write

PASSAGES = {
    ("book", None): ["1.1", "1.2", "2.1", "10.1", "10.2"],
    ("folios", None): ["2a", "2b", "3a"],
    ("a@b..c", None): ["חלק א, סימן ב", 'חלק א, סימן י"ב', "חלק ב, סימן א"],
    ("twice", None): ["1", "2", "1"],
    ("copied", "whole"): ["1", "2", "3", "4"],
    ("copied", "torn"): ["1", "3", "4"],
    ("halves", "a"): ["1", "2", "3", "4"],
    ("halves", "b"): ["3", "4", "5", "6"],
    ("noted", None): ["1", "note", "2", "note", "3"],
}


def stock(folder):
    lines = [
        {"work": work, "witness": witness, "passage": passage, "text": prose(f"{work}{witness}{place}", 20)}
        for (work, witness), passages in PASSAGES.items()
        for place, passage in enumerate(passages)
    ]
    return ingest_rows(Warehouse(folder / "warehouse"), folder / "texts", lines)


@pytest.fixture(scope="module")
def divided(tmp_path_factory):
    return stock(tmp_path_factory.mktemp("parts"))


def passages(warehouse, name):
    return warehouse.query("from documents_of(?) order by witness, ordinal", name)["passage"].to_list()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("book@1.2..2.1", ["1.2", "2.1"]),
        ("book@..1", ["1.1", "1.2"]),
        ("book@2..", ["2.1", "10.1", "10.2"]),
        ("book@10", ["10.1", "10.2"]),
        ("book@ 1:2 .. 2:1 ", ["1.2", "2.1"]),
        ("folios@2B..", ["2b", "3a"]),
        ("a@b..c", PASSAGES["a@b..c", None]),
        ("a@b..c@חלק א סימן י״ב..", PASSAGES["a@b..c", None][1:]),
        ("twice@2..", ["2", "1"]),
        ("copied@2..3", ["3", "2", "3"]),
        ("halves@2..", ["2", "3", "4", "3", "4", "5", "6"]),
        ("halves@..5", ["1", "2", "3", "4", "3", "4", "5"]),
        ("halves@2..5\u200f", ["2", "3", "4", "3", "4", "5"]),
        ("halves@5", ["5"]),
    ],
)
def test_a_part_is_its_passages(divided, name, expected):
    assert passages(divided, name) == expected


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("book@3..", "no part 'book@3..'.* from '1.1' to '10.2'"),
        ("book@2..1", "in their order"),
        ("halves@5..2", "in their order"),
        ("book@", "no part"),
        ("book@1..2..10", "no part"),
        ("folios@..2", "no part"),
        ("twice@1..2", "ambiguous"),
        ("bok@1..2", "Did you mean 'book'"),
    ],
)
def test_a_wrong_part_is_an_error_and_never_nothing(divided, name, message):
    for ask in (
        lambda: divided.sql(f"from shared_passages('copied', '{name}')"),
        lambda: divided.sql(f"from collocations('לא', in_work := '{name}')"),
        lambda: divided.sql(f"from keyness('work', '{name}')"),
        lambda: divided.verify(name),
        lambda: divided.unmask(name, against=["copied"]),
        lambda: divided.remove(name),
    ):
        with pytest.raises(ChatDbError, match=message):
            ask()


def test_macros_count_in_the_part_alone(divided):
    query = (
        "select sum(target_count), sum(reference_count) from keyness('work', 'book@..1', 'book@2..', 'forms')"
    )
    assert rows(divided, query) == [(40, 60)]


def test_a_removed_part_stays_out_until_it_is_restored(tmp_path):
    warehouse = stock(tmp_path)
    assert warehouse.remove("book@2..10.1")["documents"].item() == 2
    with (tmp_path / "texts/all.csv").open("a", encoding="utf-8") as file:
        file.write("book,,11.1,אמר רבא\n")
    warehouse.refresh()
    assert passages(warehouse, "book") == ["1.1", "1.2", "10.2", "11.1"]
    warehouse.ingest(tmp_path / "texts", restore=True)
    assert len(passages(warehouse, "book")) == 6


def test_a_removed_part_takes_nothing_else_along_and_stays_out_under_a_new_name(tmp_path):
    warehouse = stock(tmp_path)
    with pytest.raises(ChatDbError, match="have the names of some inside"):
        warehouse.remove("noted@1..2")
    book = "".join(f"# {number}\n{prose(number, 20)}\n" for number in range(1, 5))
    write(tmp_path / "texts", {"old.md": book})
    warehouse.refresh()
    warehouse.remove("old@2..3")
    write(tmp_path / "texts", {"old.md": f"{book}# 5\nאמר רבא", "metadata.csv": "file,work\nold.md,new"})
    warehouse.refresh()
    assert passages(warehouse, "new") == ["1", "4", "5"]


def test_the_parts_of_a_work_come_from_one_witness(divided):
    with divided.database.read() as connection:
        corpus = Corpus(connection, Inputs(named=["halves@3", "halves@4.."], only_named=True), Progress())
        assert corpus.one_witness_each()["witness"].to_list() == ["b"] * 4


def test_the_studies_take_a_part_for_a_work(warehouse, texts):
    rng = np.random.default_rng(3)
    hands = {name: Hand(rng) for name in "abcdefgh"}
    lines = [
        {"work": "joined", "passage": n + 1, "text": hands["aab"[n // 14]].section(500)} for n in range(42)
    ]
    lines += [{"work": name, "author": name, "text": hands[name].section(7000)} for name in "bcdefgh"]
    ingest_rows(warehouse, texts, lines)
    first, second, third = "joined@..14", "joined@15..28", "joined@29.."
    result = warehouse.verify(first, against=[second, third])
    assert dict(result["verdicts"].select("candidate", "verdict").rows())[second] == "same"
    assert result["verdicts"].filter(candidate=third)["probability"].item() < 0.5
    result = warehouse.unmask(third)
    assert result.finding.startswith(f"{third} is hardest to tell from b,")
    assert set(result["unmasking_curves"]["candidate"]) == set("bcdefgh")
    assert any("The rest of joined was left out" in note for note in result.notes)
    predictions = warehouse.triangulate(first, third, "c")["predictions"]
    assert set(predictions.filter(work=third)["passage"]) == set(map(str, range(29, 43)))
    for other in ("joined", "joined@14.."):
        with pytest.raises(ChatDbError, match="overlap"):
            warehouse.verify(first, against=[other])
