import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat_db.errors import ChatDbError
from chat_db.hebrew.corrections import Corrections, read_corrections, strays, write_templates
from chat_db.hebrew.lexicon import Lexicon
from tests.readers.saving import as_xlsx

HEADERS = {
    "abbreviations": "abbreviation,expansion",
    "spellings": "spelling,word",
    "content_words": "word,content",
    "affix_exceptions": "word,prefix,suffix",
    "stems": "form,stem",
}


def correct(folder, name, rows):
    (folder / f"{name}.csv").write_text(f"{HEADERS[name]}\n{rows}\n", encoding="utf-8")


def said(folder, form, column):
    return Lexicon.load(folder).analyse(pl.Series([form]))[column].to_list()


@pytest.mark.parametrize(
    ("name", "row", "form", "column", "expected"),
    [
        ("abbreviations", 'ר"י,רבי יוחנן', 'כר"י', "word", ["כרבי", "יוחנן"]),
        ("abbreviations", 'אע"פ,', 'ואע"פ', "word", ['ואע"פ']),
        ("abbreviations", 'מ"מ,מגיד משנה', 'מ"מ', "word", ["מגיד", "משנה"]),
        ("abbreviations", "אעפי,אף על פי", "אעפי", "part", [1, 2, 3]),
        ("spellings", "איצטרובל,אצטרובל", "ואיצטרובל", "word", ["ואצטרובל"]),
        ("spellings", "אפלו,", "ואפלו", "word", ["ואפלו"]),
        ("spellings", "אפילו,אפלו", "אפי'", "word", ["אפלו"]),
        ("spellings", "תפילה,תפלה", "תפילה", "word", ["תפלה"]),
        ("content_words", "שאלה,yes", "השאלה", "kind", ["content"]),
        ("content_words", "אצטרובל", "ואצטרובל", "kind", ["content"]),
        ("content_words", "שבת,no", "ובשבת", "kind", ["other"]),
        ("content_words", "תפלה,no", "תפילה", "kind", ["other"]),
        ("content_words", "גוי,no", "גוי", "kind", ["other"]),
        ("affix_exceptions", "ודברים,,ים", "ודברים", "prefix", [None]),
        ("affix_exceptions", "שבת,ש-,", "שבת", "prefix", ["ש-"]),
        ("affix_exceptions", "מלכא", "מלכא", "suffix", [None]),
        ("stems", "תורה,ת-ו-ר", "תורה", "stem", ["תור"]),
        ("stems", "תפלה,תפל", "תפילה", "stem", ["תפל"]),
        ("stems", "אמר,", "אמר", "stem", [None]),
        ("stems", "כן,כון", "כן", "stem", ["כונ"]),
    ],
)
def test_a_correction_adds_or_undoes(tmp_path, name, row, form, column, expected):
    assert said(tmp_path, form, column) != expected
    before = Lexicon.load(tmp_path).fingerprint
    correct(tmp_path, name, row)
    assert said(tmp_path, form, column) == expected
    assert Lexicon.load(tmp_path).fingerprint != before


def test_templates_correct_nothing_and_overwrite_nothing(tmp_path):
    write_templates(tmp_path)
    assert (tmp_path / "stems.csv").read_bytes().startswith(b"\xef\xbb\xbfform,stem")
    assert read_corrections(tmp_path) == Corrections()
    assert Lexicon.load(tmp_path).fingerprint == Lexicon.load().fingerprint
    correct(tmp_path, "stems", "תורה,תור")
    write_templates(tmp_path)
    assert read_corrections(tmp_path).stems == {"תורה": "תור"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1255"])
@pytest.mark.parametrize(
    "text",
    [
        'abbreviation,expansion\nר"י,רבי יוחנן',
        'Abbreviation; Expansion \r\n"ר""י";"רבי יוחנן"\r\n;\r\n',
        "My list\n\nnote\texpansion\tabbreviation\nsee 2a\t רַבִּי  יוֹחָנָן \tר״י\n",
        "abbreviation,expansion,,\n\n\u200fר''י,רבי יוחנן,,\n",
    ],
)
def test_files_are_read_as_spreadsheets_save_them(tmp_path, encoding, text):
    (tmp_path / "abbreviations.csv").write_bytes(text.encode(encoding))
    assert read_corrections(tmp_path).abbreviations == {'ר"י': "רבי יוחנן"}


@pytest.mark.parametrize(
    ("name", "rows", "message"),
    [
        ("abbreviations", '\nר"י,Rabbi', "line 3: 'Rabbi' is not one word"),
        ("abbreviations", 'ר"י,רבי יוחנן\nר"י,רבי יהודה', "line 3: line 2 says something else"),
        ("abbreviations", ",רבי", "line 2: the word is missing"),
        ("spellings", "אפלו,אף על", "line 2: 'אף על' is not one word"),
        ("spellings", "אבג,אבגד\nאבגד,אבג", "line 2: 'אבגד' is itself respelled on line 3"),
        ("content_words", "שבת,maybe", "line 2: 'maybe' is neither yes nor no"),
        ("affix_exceptions", "שבת,ל,", "line 2: 'שבת' does not have the prefix"),
        ("affix_exceptions", "גדול,ג,", "line 2: 'ג' is not a prefix"),
        ("stems", "תורה,???", "line 2: '???' is not one word"),
    ],
)
def test_a_bad_row_is_named_by_file_and_line(tmp_path, name, rows, message):
    correct(tmp_path, name, rows)
    with pytest.raises(ChatDbError) as caught:
        Lexicon.load(tmp_path)
    assert f"{name}.csv, {message}" in str(caught.value)


@given(
    st.dictionaries(
        st.text("אבגדהוזחטיכלמנסעפצקרשתךםןףץ", min_size=1, max_size=6), st.booleans(), max_size=4
    ),
    st.sampled_from(["utf-8", "utf-16", "cp1255"]),
)
def test_the_encoding_of_a_short_file_is_not_mistaken(tmp_path, entries, encoding):
    text = "word,content\n" + "".join(f"{word},{content}\n" for word, content in entries.items())
    (tmp_path / "content_words.csv").write_bytes(text.encode(encoding))
    assert read_corrections(tmp_path).content_words == entries


@pytest.mark.parametrize("name", ["abbreviations.csv.csv", "Abbreviations.CSV.txt", "abbreviations.xlsx"])
def test_a_file_is_read_under_the_names_that_windows_gives_it(tmp_path, name):
    correct(tmp_path, "abbreviations", 'ר"מ,רבי מאיר\nר"ע,NA')
    lines = [["abbreviation", "expansion"], ['ר"י', "רבי יוחנן"]]
    (tmp_path / name).write_bytes(
        as_xlsx(lines) if "xlsx" in name else "\n".join(map(",".join, lines)).encode()
    )
    assert read_corrections(tmp_path).abbreviations == {'ר"י': "רבי יוחנן", 'ר"מ': "רבי מאיר", 'ר"ע': 'ר"ע'}
    assert strays(tmp_path) == []
    correct(tmp_path, "abbreviations", 'ר"י,רבי יהודה')
    with pytest.raises(ChatDbError, match=r"line 2 of .* says something else"):
        read_corrections(tmp_path)


def test_a_file_with_nearly_such_a_name_is_named(small, texts):
    (small.folder / "abbreviations (1).csv").write_text("abbreviation,expansion")
    (note,) = small.ingest(texts).notes
    assert "abbreviations (1).csv is not read" in note


def test_a_cell_outside_the_columns_is_named(tmp_path):
    correct(tmp_path, "abbreviations", 'ר"י,רבי,יוחנן')
    with pytest.raises(ChatDbError, match=r"abbreviations\.csv: Row 2 has 'יוחנן'"):
        read_corrections(tmp_path)


def test_a_missing_header_is_named(tmp_path):
    (tmp_path / "stems.csv").write_text("תורה,תור\n", encoding="utf-8")
    with pytest.raises(ChatDbError, match="Make the first row: form,stem"):
        Lexicon.load(tmp_path)
