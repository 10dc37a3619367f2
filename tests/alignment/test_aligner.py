"""The aligner on arrays and tokens."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chat_db.learners.alignment import finder, seeds, stemma
from chat_db.learners.alignment.collation import LOST, Copy, collate
from chat_db.learners.alignment.keys import keys
from chat_db.learners.alignment.likeness import Token, agree
from tests.alignment.copying import changed, text


def running(*works):
    """Each work is a list of documents."""
    documents = [each for work in works for each in work]
    numbers = np.unique([word for each in documents for word in each], return_inverse=True)[1].astype(
        np.int32
    )
    bounds, units = np.cumsum([0, *map(len, documents)]), np.repeat(range(len(works)), list(map(len, works)))
    return finder.Text(numbers, finder.weights(numbers), bounds, units)


def boxes(found):
    return sorted(map(tuple, found.boxes.transpose(2, 1, 0).reshape(-1, 4).tolist()))


@pytest.mark.parametrize("seed", range(5))
def test_a_changed_passage_is_found_with_its_ends_and_nothing_else(seed):
    one, other = text(seed, 3000), text(seed + 100, 3000)
    copy = changed(one[1000:1080], seed, 0.2)
    ((first, last, other_first, other_last),) = boxes(
        finder.find(running([one], [other[:500] + copy + other[500:]]))
    )
    assert (first, last) == pytest.approx((1000, 1079), abs=8)
    assert (other_first, other_last) == pytest.approx((3500, 3499 + len(copy)), abs=8)


def test_the_size_of_a_block_changes_nothing(monkeypatch):
    one = text(1, 1500)
    whole = running([one[:700], one[700:]], [changed(one, 1, 0.3)], [changed(one[200:900], 2, 0.1)])
    expected = boxes(finder.find(whole))
    for module in (finder, seeds):
        monkeypatch.setattr(module, "BLOCK", 97)
    assert boxes(finder.find(whole)) == expected != []


def test_a_parallel_runs_on_through_documents_too_short_for_one_of_their_own():
    words = text(2, 60)
    found = finder.find(running([text(3, 200) + words], [words[at : at + 4] for at in range(0, 60, 4)]))
    assert len(found.words) == 15 and set(found.similarity) == {1}


def test_every_copy_of_a_much_quoted_passage_meets_the_first_ones_and_no_more():
    verse = text(4, 25)
    whole = running(*([text(each, 20) + verse] for each in range(10, 210)))
    earlier, later = whole.spans[finder.find(whole).boxes[0]]
    assert set(later[earlier == 0]) == set(range(1, 200)) and len(earlier) < 200 * seeds.PARTNERS


def test_a_copy_is_found_however_poor_the_vocabulary():
    words = list(map(str, np.random.default_rng(0).integers(12, size=30_000)))
    assert finder.find(running([words], [words[5000:5300]])).words.max() == 300


@pytest.mark.parametrize("works", [[[[]], [[]]], [[["א"]], [["א"]]], [[["א"] * 3000], [["א"] * 3000]]])
def test_texts_of_nothing_or_of_one_word(works):
    found = finder.find(running(*works))
    assert found.words.max(initial=0) <= len(works[0][0])


@pytest.mark.parametrize(
    ("one", "other", "prefix"),
    [
        ("שלחן", "שולחן", None),
        ("חייבים", "חייבין", None),
        ("שבת", "ובשבת", "וב-"),
        ("יהוה", "ה'", None),
        ("שמעון", "שמע'", None),
    ],
)
def test_keys_pass_over_spelling_prefixes_and_truncation(one, other, prefix):
    found = keys(
        pl.Series([one, other, "גזרה"]), pl.Series([None, prefix, None], dtype=pl.String), np.ones(3)
    )
    assert found[0] == found[1] != found[2]


ONE_WORD = (
    "חייבים חייבין,עקיבא עקיבה,שלחן שולחן,שמאי שמיי,אומ' אומר,או' אומ',ב' שני,בד' בארבעה,ה' ייי,יוסה יוסי"
)
TWO_WORDS = "לא לו,לו לי,הוא היא,אמר אומר,בת בית,יודע ידוע,אם ואם,אמר אמרו,שם סם,ב' שלשה,את אתה,חייב פטור"


@pytest.mark.parametrize("pair", f"{ONE_WORD},{TWO_WORDS}".split(","))
def test_spelling_is_told_from_variant(pair):
    one, other = (Token(each, each) for each in pair.split())
    assert agree(one, other) == agree(other, one) == (pair in ONE_WORD.split(","))


def copy(words, **more):
    return Copy(
        tuple(Token(each, each) for each in (words.split() if isinstance(words, str) else words)), **more
    )


WORDS = st.sampled_from(
    ["אמר", "אמ'", "אומר", "של", "עץ", "שלעץ", "רבי", "מאיר", 'ר"מ', "לא", "חייב", "פטור"]
)


@settings(max_examples=60)
@given(st.lists(st.lists(WORDS, min_size=1, max_size=25), min_size=2, max_size=5), st.randoms())
def test_every_word_has_one_place_and_the_order_of_the_copies_changes_nothing(texts, random):
    table = collate(list(map(copy, texts)))
    assert [row[row >= 0].tolist() for row in table.words] == [list(range(len(each))) for each in texts]
    assert (table.words >= 0).any(axis=0).all()
    order = random.sample(range(len(texts)), len(texts))
    again = collate([copy(texts[each]) for each in order])
    for name in ("words", "variants", "differences"):
        assert getattr(again, name).tolist() == getattr(table, name)[order].tolist()


USUAL = "שור שנגח את הפרה ונמצא עוברה בצדה דברי רבי מאיר אף על פי שהוא של עץ משלם חצי נזק"


@pytest.mark.parametrize(
    ("old", "new", "differences"),
    [
        ("עוברה", "עברה", ["spelling"]),
        ("משלם", "משל'", ["abbreviation"]),
        ("רבי מאיר", 'ר"מ', ["abbreviation"] * 2),
        ("אף על פי", 'אע"פ', ["abbreviation"] * 3),
        ("של עץ", "שלעץ", ["spelling"] * 2),
        ("מאיר", "יהודה", ["substitution"]),
        ("את הפרה ", "", ["omission"] * 2),
        ("משלם", "הרי זה משלם", ["addition"] * 2),
        ("חצי נזק", "נזק חצי", ["transposition"] * 2),
        ("ונמצא עוברה בצדה דברי רבי מאיר אף", "דברי רבי מאיר אף ונמצא עוברה בצדה", ["transposition"] * 6),
    ],
)
def test_each_kind_of_difference(old, new, differences):
    table = collate([copy(USUAL), copy(USUAL.replace(old, new)), copy(USUAL)])
    assert list(filter(None, table.differences[1])) == differences and not table.differences[0].any()
    assert (table.variants[1] > 1).any() == (differences[0] not in ("spelling", "abbreviation"))


def test_a_word_that_lacks_its_prefix_has_not_moved_from_an_omission():
    usual = "השור והבור והמבעה וההבער לא השור כהרי המבעה ולא זה"
    table = collate([copy(usual), copy(usual), copy("השור והבור המבעה וההבער לא זה")])
    assert "transposition" not in table.differences


def test_an_abbreviation_of_either_reading_sides_with_neither():
    table = collate([copy(f"שור שנגח {each} לו") for each in ("אמר", "אמר", "אמרו", "אמ'")])
    assert table.variants[:, 2].tolist() == [1, 1, 2, 0] and table.differences[3, 2] == "unclear"


@pytest.mark.parametrize(
    ("gap", "marks", "is_lacuna"),
    [
        ((50, 56), {}, False),
        ((50, 56), {"losses": (50,)}, True),
        ((50, 110), {}, True),
        ((0, 6), {"opens": (0,)}, True),
        ((0, 6), {}, False),
    ],
)
def test_a_lacuna_is_told_from_an_omission(gap, marks, is_lacuna):
    words = text(5, 200)
    table = collate([copy(words), copy(words[: gap[0]] + words[gap[1] :], **marks), copy(words)])
    assert set(table.variants[1, slice(*gap)]) == {LOST if is_lacuna else 2}
    assert (table.variants[1] != 1).sum() == gap[1] - gap[0]


def test_a_leaf_finds_its_place_in_a_long_text_and_changes_nothing_for_the_others():
    words = text(6, 8000)
    whole = [copy(words), copy(changed(words, 6, 0.05))]
    alone, table = collate(whole), collate([*whole, copy(words[6000:6040], losses=(0, 40), is_fragment=True)])
    assert table.words[0, table.words[2] >= 0].tolist() == list(range(6000, 6040))
    assert table.variants[:2].tolist() == alone.variants.tolist()


def test_neighbour_joining_gives_back_the_lengths_of_a_tree():
    """The example of five taxa that textbooks use."""
    apart = np.array(
        [[0, 5, 9, 9, 8], [5, 0, 10, 10, 9], [9, 10, 0, 8, 7], [9, 10, 8, 0, 3], [8, 9, 7, 3, 0]], float
    )
    found = {
        "".join(map(str, sorted(side))): length for side, length in stemma.neighbour_joining(apart).items()
    }
    assert found == {"1234": 2, "1": 3, "2": 4, "3": 2, "4": 1, "34": 2, "234": 3}
    assert len(stemma.neighbour_joining(np.zeros((5, 5)))) == 5
