import numpy as np
import polars as pl
import pytest

from chat_db.errors import ChatDbError
from chat_db.hebrew.features import WORD
from chat_db.hebrew.model import Model
from chat_db.hebrew.morphology import parse
from chat_db.hebrew.training import grammar, train
from chat_db.hebrew.training.fitting import fit
from chat_db.hebrew.training.sources import Sources

TABLES = {
    "bible_words": "form language prefixes base lemma pos count root_norm root_fits\nויכתב he ו יכתב כתב verb 9 כתב 1",
    "jastrow_words": "form language lemma pos count root_norm\n" + "זגיף arc זגף verb 3 זגפ\n" * 80,
    "jastrow_headwords": "form language lemma pos\nמערה he מערה noun/adj",
}


@pytest.fixture
def folder(tmp_path):
    for name, table in TABLES.items():
        (tmp_path / f"{name}.tsv").write_text(table.replace(" ", "\t"), encoding="utf-8")
    return tmp_path


def test_training_learns_to_inflect_a_root_that_it_was_given(folder, monkeypatch):
    monkeypatch.setattr("chat_db.hebrew.training._RUNS", 1)
    figures = dict(train(folder, folder / "weights.npz").rows())
    assert figures["bytes"] == (folder / "weights.npz").stat().st_size
    parsed = parse(pl.Series(["דזגפינן", "וליזגוף"]), Model.load(folder / "weights.npz"))
    assert parsed["clitics", "stem"].rows() == [("ד", "זגפ"), ("ול", "זגפ")]


def test_the_same_seed_gives_the_same_weights():
    examples = pl.DataFrame({"word": ["ושמרו", "נשמר"], "clitics": ["ו", ""]}).with_columns(
        root=pl.lit("שמר"), weight=20.0, level=WORD, whole=False
    )
    one, other = (fit(examples, grammar.build({"שמר": 1, "מרה": 9}), epochs=3, seed=1) for _ in range(2))
    assert one.weights.any()
    assert np.array_equal(one.weights, other.weights)


def test_a_missing_table_is_named(folder):
    (folder / "jastrow_words.tsv").unlink()
    with pytest.raises(ChatDbError, match=r"jastrow_words\.tsv cannot be read"):
        train(folder, folder / "weights.npz")


def test_a_held_out_lemma_leaves_no_form_behind(folder):
    splits = [Sources.read(folder).hold_out(fold) for fold in range(10)]
    sizes = sorted((len(rest.jastrow_words), len(held)) for rest, held in splits)
    assert sizes == [(0, 80)] + [(80, 0)] * 9
