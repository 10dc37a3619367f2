import subprocess
import sys

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chat_db.hebrew import wordlists
from chat_db.hebrew.letters import ALPHABET, final, medial, pack, unpack
from chat_db.hebrew.lexicon import Lexicon
from chat_db.hebrew.spelling import listed_spellings
from chat_db.hebrew.tokeniser import forms

LEXICON = Lexicon.load()
FORMS = st.from_regex(r"[א-ת]{1,14}([\"'][א-ת])?'?", fullmatch=True) | st.sampled_from(
    ['ואע"פ', "אפלו", "ובשבת", "לגוים", "דלא"]
)


def analysed(text):
    return LEXICON.analyse(pl.Series(text.split()))


def column(name, pairs):
    """What the lexicon says of the forms in `form=expected` pairs, and what is expected. - is null."""
    expected = dict(pair.split("=") for pair in pairs.split())
    return {form: value or "-" for form, value in analysed(" ".join(expected))["form", name].rows()}, expected


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ('ואע"פ', "ואף על פי"),
        ("ואפי' וגו'", "ואפילו וגומר"),
        ('דא"כ לב"ד', "דאם כן לבית דין"),
        ('שהקב"ה', "שהקדוש ברוך הוא"),
        ('ביוה"כ', "ביום הכיפורים"),
    ],
)
def test_an_abbreviation_agrees_with_its_spelled_out_twin(short, long):
    columns = ["word", "prefix", "suffix", "kind"]
    assert analysed(short)[columns].rows() == analysed(long)[columns].rows()
    assert analysed(short)["stem"].is_null().all()


def test_parts_are_numbered_from_one():
    assert analysed('אע"פ כן')["part"].to_list() == [1, 2, 3, 1]


def test_numerals_and_ambiguous_abbreviations_are_left_alone():
    text = 'י"ב קכ"ז שס"ה כ"ה ע"ב א\' ר"י ע"כ מ"ש ע"ש בע"פ מע"ש א"א למ"ד'
    assert analysed(text)["word"].to_list() == text.split()


@pytest.mark.parametrize(
    "spellings",
    ["אפלו אפילו", "ומתר ומותר", "חיבין חייבין", "בעניין בענין", "לאלקים לאלהים לאלוהים", "שלחנו שולחנו"],
)
def test_spellings_of_one_word_are_unified(spellings):
    assert analysed(spellings)["word"].n_unique() == 1


def test_different_words_stay_apart():
    text = "בן בין שם שום אם אים דבר דיבור אסור איסור חמש חומש לקבל לקיבל דין דיין עין עיין שכלו שכולו"
    assert analysed(text)["word"].n_unique() == len(text.split())


def test_a_unified_word_is_its_own_spelling():
    spellings, _ = listed_spellings()
    assert {word for word in spellings.values() if spellings.get(word, word) != word} == set()


def test_letters_of_the_word_itself_are_no_prefix():
    found, expected = column("prefix", "שבת=- משה=- הלכה=- דבר=- לחם=- שמן=- בעל=- מלך=- ובשבת=וב- למשה=ל-")
    assert found == expected


def test_prefixes():
    found, expected = column("prefix", "דאמרינן=ד- קמשמע=קמ- שהמלך=שה- כשיבוא=כש- נתקדש=נת- דלא=ד- הזה=ה-")
    assert found == expected


def test_suffixes():
    pairs = "דברים=-ים כלים=-ים מלכא=-א עליהם=-הם להון=-הון אין=- ענין=- אברהם=- ראשון=- נראה=- ברכות=-ות"
    found, expected = column("suffix", pairs)
    assert found == expected


def test_stems():
    pairs = 'והשתמשו=שמש נזדמן=זמנ להוציא=יצא דמיבעיא=בעה לאוקומי=קומ ובשבת=שבת ולא=- עליהם=- ב=- רש"י=-'
    found, expected = column("stem", pairs)
    assert found == expected


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("function", "לא דלא ואפילו בזה הזאת עליהם שאינו מכל"),
        ("content", 'שבת ובשבתות הקרבנות כשרה ספירות לאברהם הרמב"ם השכל טמאה'),
        ("censored", 'גוי לגוי הגוים והנכרים דנכרי לעכו"ם העו"ג כותית'),
        ("other", "שאלה אמר נראה קשיא ונראה דאמר מלא דמי"),
    ],
)
def test_kinds(kind, text):
    assert dict(analysed(text)["form", "kind"].rows()) == dict.fromkeys(text.split(), kind)


def test_the_inventory_is_at_least_the_papers():
    affixes = LEXICON.affixes()
    pairs = affixes.filter(pl.col("letters").str.len_chars() == 2)
    assert len(pairs.filter(kind="prefix")) >= 57
    assert len(pairs.filter(kind="suffix")) >= 48
    assert set(affixes["language"]) == {"Hebrew", "Aramaic", "both"}
    assert affixes["feature"].is_unique().all()


@pytest.mark.parametrize("name", ["content_words", "names", "discourse_words", "function_words"])
def test_listed_words_are_spelled_as_forms_are(name):
    words = [each.removesuffix("+").replace("-", "") for each in wordlists.words(name)]
    assert forms(" ".join(words)) == words
    assert [word for word in words if word.isalpha() and final(word) != word] == []


@settings(max_examples=10)
@given(st.lists(FORMS, min_size=1, max_size=30, unique=True))
def test_a_form_is_analysed_alike_in_any_company(some):
    together = LEXICON.analyse(pl.Series(some))
    apart = [LEXICON.analyse(pl.Series(half, dtype=pl.String)) for half in (some[:1], some[1:])]
    assert together.equals(pl.concat(apart))
    assert together.filter(part=1)["form"].to_list() == some
    assert not together["word"].str.contains(" ").any()
    assert not together["stem"].str.contains("[ךםןףץ]").any()
    assert {*together["prefix"], *together["suffix"]} <= {None, *LEXICON.affixes()["feature"]}


@given(st.lists(st.text(ALPHABET + "ךםןףץ", max_size=12), min_size=1))
def test_packing_loses_only_final_letters(words):
    assert unpack(pack(pl.Series(words))[0]).to_list() == [medial(word) for word in words]


def test_analysis_loads_no_heavy_library():
    script = (
        "import sys, polars; from chat_db.hebrew.lexicon import Lexicon;"
        "Lexicon.load().analyse(polars.Series(['\\u05d3\\u05d1\\u05e8']));"
        "print({'sklearn', 'numba', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
