import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chat_db.decoding import decode

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1255"]
PIECES = [
    "שבת",
    "א",
    'רשב"א',
    "שו״ת",
    "ר׳",
    "שָׁלוֹם",
    "\u200f",
    "“",
    "–",
    "\u00a0",
    " ",
    "\n",
    "<p>",
    "Ran,1.txt",
]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_one_hebrew_word_among_latin_ones(encoding):
    text = "file,work,author\n0.txt,Work 0,שבת\n1.txt,Work 1,Ran\n"
    assert decode(text.encode(encoding)) == text


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=6), st.sampled_from(ENCODINGS))
def test_short_texts_come_back_as_written(pieces, encoding):
    text = "".join(pieces) + " אמר"
    assert decode(text.encode(encoding)) == text
