import json
import re
import unicodedata

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat_db.hebrew.tokeniser import forms, tokenise

messy = st.text("אבגדהולםשי \n\"'״׳()[]*-־,.:1aָּׁ\u200f\x01\x02\ufb2a", max_size=40)


def test_the_shared_cases(shared):
    cases = [json.loads(line) for line in (shared / "cases/forms.jsonl").read_text("utf-8").splitlines()]
    assert len(cases) > 10
    assert {case["case"]: forms(case["text"]) for case in cases} == {
        case["case"]: case["forms"] for case in cases
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("אמר 'כך דברי ר' מאיר' ושתק", "אמר כך דברי ר' מאיר ושתק"),
        ('אמר "עד כאן וכו\'" ושתק', "אמר עד כאן וכו' ושתק"),
        ('בלע"״ז', 'בלע"ז'),
        ('ש"אם כן" ד"ה', 'ש אם כן ד"ה'),
        ("וא-להי אבי", "ואלהי אבי"),
        ("בי-ה שמו בני-הבית", "ביה שמו בני הבית"),
        ("אמרינא-לא", "אמרינא לא"),
        ("[ו]אמר לה[ם]", "ואמר להם"),
        ("בא הסו[פר אל ה]בית [וכתב את הש]טר ב[קול]מ[ו]ס", "בא הסופר אל הבית וכתב את השטר בקולמוס"),
        ("בא הסו[פר\nאל ה]בית וכ[תב", "בא הסופר אל הבית וכתב"),
        ("בא הסו[...]בית ל[ ] רב]ים", "בא הסו בית ל רבים"),
        ('כתב הרמ[ב"ם] ו[הרשב]"א וכ[ו]\'', 'כתב הרמב"ם והרשב"א וכו\''),
        ("קו//למ//וס ש\\\\ט\\\\ר די\\ו/ בא//רב", "קולמוס שטר דיו בא רב"),
        ("סֹ<ו>פֵר ⟨ו⟩כתב הש{ט}טר המו(כד)", "סופר וכתב השטטר המוכד"),
        ("סוף. (א)אמר (ג,א)שמפרש", "סוף א אמר ג א שמפרש"),
        ("שנאמר(איוב יד כב) אך שלום[לו] בא\n(א)ויאמר", "שנאמר איוב יד כב אך שלום לו בא א ויאמר"),
        (
            "אלכ\u0307בז ד\u05c4לך אמ\u0307 ג\u0307' ב\u0307ר\u0307א א\u05c4ת\u05c4",
            "אלכ'בז ד'לך אמ' ג' ברא את",
        ),
    ],
)
def test_quotes_brackets_and_hyphens(text, expected):
    assert " ".join(forms(text)) == expected


@pytest.mark.parametrize(
    ("text", "editorial"),
    [
        ("כתוב (בראשית יב ג) ואברכה", "בראשית יב ג"),
        ('בגמרא [דף צ"ו ע"ב] אמרו', 'דף צ"ו ע"ב'),
        ("בגמרא (כז:) ועוד (שם)", "כז שם"),
        ("סימן קטו\nשאלת על זה", "סימן קטו"),
        ('סימן רכ"ג שאלת על זה', 'סימן רכ"ג'),
        ("לז\nשאלה על זה", "לז"),
        ("הדבר [לא] נאמר (ובעל הבית) כאן", ""),
        ("שאלה:\nזה סימן טוב הוא", ""),
        ("סימן טוב הוא לו (ואם לא בא לו)", ""),
        ("בא הסו[פר אל ה]בית וקנה כ(ד) [של ה]מוכר", ""),
        ("שנאמר(איוב יד כב) אך", "איוב יד כב"),
        ("(שיר השירים רבה א ב)", "שיר השירים רבה א ב"),
    ],
)
def test_only_references_and_section_numbers_are_the_editors(text, editorial):
    assert " ".join(tokenise(pl.Series([text])).filter("editorial")["form"]) == editorial


@given(st.lists(messy | st.text(max_size=20), max_size=4))
def test_any_text_gives_clean_forms_whatever_stands_beside_it(texts):
    tokens = tokenise(pl.Series(texts, dtype=pl.String))
    assert all(re.fullmatch("[א-ת]+([\"'][א-ת]+)*'?", form) for form in tokens["form"])
    for index, text in enumerate(texts):
        own = tokens.filter(text=index).drop("text")
        assert own.equals(tokenise(pl.Series([text])).drop("text"))
        assert own["position"].to_list() == list(range(1, len(own) + 1))


@given(messy)
def test_composed_and_decomposed_text_agree(text):
    assert (
        forms(unicodedata.normalize("NFD", text)) == forms(text) == forms(unicodedata.normalize("NFC", text))
    )
