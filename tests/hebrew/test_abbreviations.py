"""The lists of abbreviations, and the training of the model that reads them in context."""

import random

import polars as pl
import pytest

from chat_db.errors import ChatDbError
from chat_db.hebrew import abbreviations
from chat_db.hebrew.context.decisions import Decider
from chat_db.hebrew.context.model import UNLISTED, Model, shipped
from chat_db.hebrew.training.abbreviations import LABELS, TEST_LABELS, read_labels, train, works
from chat_db.hebrew.training.abbreviations.library import Library
from tests.support import ROOT, prose, write


def test_the_shipped_model_was_trained_on_the_list_as_it_is():
    model = shipped()
    learned = {
        short: [each for each in row if each]
        for short, row in zip(model.abbreviations, model.readings, strict=True)
    }
    assert learned == {short: [*readings, UNLISTED] for short, readings in abbreviations.ambiguous().items()}


def test_listed_entries_are_those_with_an_expansion():
    listed = abbreviations.listed({'ר"י': "רבי ינאי", 'ע"י': 'ע"י', "ר'": "רב"})
    assert (listed['אע"פ'], listed['ר"י'], listed["ר'"]) == ("אף על פי", "רבי ינאי", "רב")
    assert not listed.keys() & {'ע"י', 'מ"ט', "כו'", "דר'"}


def test_candidates_take_the_prefix_unless_the_whole_is_a_number():
    found = abbreviations.candidates(pl.Series(['דמ"ט', 'שמ"ט', 'אע"פ', "בית"]), {})
    assert found.rows() == [('דמ"ט', 1, "דמאי טעמא"), ('דמ"ט', 2, "דמה טעם")]


def test_labels_keep_to_their_own_works():
    development = ROOT / "benchmarks" / "abbreviations_development.tsv"
    for use, path in {"training": LABELS, "test": TEST_LABELS, "development": development}.items():
        assert set(map(works.use_of, read_labels(path)["work"])) == {use}


def test_training_learns_planted_neighbours_but_not_from_a_questioned_work(tmp_path):
    def text(seed, *phrases):
        rng = random.Random(seed)
        return " ".join(f"{prose(rng.random(), 20)} {rng.choice(phrases)}" for _ in range(300))

    spelled = text(1, "תפוח עד כאן אגס", "סוס על כן גמל", 'תפוח ע"כ אגס', 'סוס ע"כ גמל')
    write(tmp_path / "plain", {"first.txt": spelled})
    write(tmp_path / "mixed", {"first.txt": spelled, "Rashi on Nazir.txt": text(2, "תפוח על כן אגס")})
    write(tmp_path / "new", {"new.txt": 'תפוח ע"כ אגס ' + prose(3, 20) + ' סוס ע"כ גמל'})
    for name in ("plain", "mixed"):
        train(tmp_path / name, tmp_path / f"{name}.npz")
    plain, mixed = (Model.load(tmp_path / f"{name}.npz") for name in ("plain", "mixed"))
    assert plain.weights.tolist() == mixed.weights.tolist()
    new = Library.read([tmp_path / "new"], lambda _: True)
    assert Decider({}, plain).decide(new.text, new.forms)["read_as"].to_list() == ["עד כאן", "על כן"]


@pytest.mark.parametrize(
    ("files", "message"), [({}, "no text"), ({"a.txt": "שלום רב"}, "no ambiguous abbreviation")]
)
def test_training_names_what_is_missing(tmp_path, files, message):
    write(tmp_path / "texts", files)
    with pytest.raises(ChatDbError, match=message):
        train(tmp_path / "texts", tmp_path / "model.npz")
