"""The list of reviewed forms, and how it stands between the model and a scholar's corrections."""

from collections import Counter
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from chat_db.hebrew import wordlists
from chat_db.hebrew.affixes import CLITICS
from chat_db.hebrew.letters import final, medial
from chat_db.hebrew.lexicon import Lexicon
from chat_db.hebrew.model import shipped
from chat_db.hebrew.morphology import parse
from chat_db.hebrew.reviewed import listed_forms, look_up_stems


def analysed(text, *columns, folder=None):
    return Lexicon.load(folder).analyse(pl.Series(text.split())).select(columns).rows()


@pytest.mark.parametrize(
    ("stem", "forms"),
    [
        ("אמר", "לימא ולימא אילימא דאילימא"),
        ("בעה", "בעינן דבעינן ובעינן איבעית"),
        ("מטר", "מיטרא דמיטרא"),
        ("שנה", "שתי ושתי בשתי שאני ושאני"),
        ("מאיר", "מאיר ומאיר דמאיר"),
        ("שמואל", "שמואל לשמואל וכשמואל"),
        ("שמאל", "שמאל בשמאל"),
        (None, "אידך ואידך"),
    ],
)
def test_stems_of_common_words(stem, forms):
    assert analysed(forms, "form", "stem") == [(form, stem) for form in forms.split()]


def test_affixes_come_right_with_the_stem():
    assert analysed("בעינן שאני מאיר ושתי הנודר שבא", "prefix", "suffix") == [
        (None, "-נן"),
        (None, None),
        (None, None),
        ("ו-", None),
        ("ה-", None),
        ("ש-", None),
    ]


def test_the_list_overrules_a_model_that_knows_nothing():
    blank = replace(shipped(), weights=np.zeros_like(shipped().weights))
    parsed = parse(pl.Series(["דאמרינן", "ודאמרינן", "מאיר"]), blank)
    assert parsed["clitics", "stem"].rows() == [("ד", "אמר"), ("וד", "אמר"), ("", "מאיר")]


def test_a_form_holds_only_behind_particles_that_are_surely_there():
    guessed = pl.DataFrame({"word": ["בתולין", "שתולין", "ותולין"], "clitics": ["", "ש", ""]})
    assert sorted(look_up_stems(guessed).rows()) == [("ותולין", "ו", "תלה"), ("שתולין", "ש", "תלה")]


def test_a_scholar_overrules_the_list(tmp_path):
    (tmp_path / "stems.csv").write_text("form,stem\nמאיר,אור\nלימא,\nאידך,אידך\n", encoding="utf-8")
    assert analysed("מאיר לימא אידך", "stem", folder=tmp_path) == [("אור",), (None,), ("אידכ",)]


def test_no_spelling_or_word_list_undoes_a_listed_stem():
    listed = listed_forms().select(form="word", listed="stem")
    found = Lexicon.load().analyse(listed["form"]).join(listed, on="form")
    assert found.filter(pl.col("stem").fill_null("") != pl.col("listed"))["form"].to_list() == []


def test_the_list_is_well_formed():
    rows = [line.split() for line in wordlists.lines("reviewed_forms")]
    entries = [form.rpartition(".") for _, *forms in rows for form in forms]
    words = Counter(clitics + base for clitics, _, base in entries)
    assert [stem for stem, *_ in rows if medial(stem) != stem] == []
    assert {clitics for clitics, _, _ in entries} <= set(CLITICS)
    assert [word for word, count in words.items() if count > 1 or final(word) != word] == []
