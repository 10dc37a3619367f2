import io
import zipfile

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chat_db import readers
from chat_db.errors import ChatDbError
from chat_db.readers import limits
from chat_db.readers.model import ReadOptions
from tests.readers import saving
from tests.readers.saving import as_sefaria, as_tei, as_xlsx, as_zip, causes, find, labels, read

TEXT = "אמר רבן שמעון בן גמליאל לא היו ימים טובים לישראל כחמשה עשר באב וכיום הכפורים"
SAMPLES = {name: text.encode() for name, text in saving.in_text_formats([TEXT, TEXT]).items()}
SAMPLES |= saving.in_binary_formats([TEXT])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "", "empty"),
        ("a.txt", " \n", "no text"),
        ("a.txt", "In the beginning", "no Hebrew"),
        ("a.txt", "A long note in English. " * 20 + "שלום", "hardly any Hebrew"),
        ("a.txt", TEXT[::-1], "visual order"),
        ("a.txt", TEXT[::-1].encode("cp1255"), "visual order"),
        ("a.txt", TEXT.encode("cp1255").decode("latin-1"), "garbled"),
        ("a.txt", TEXT.encode("ascii", "replace"), "question marks"),
        ("a.txt", TEXT.encode("utf-16-le"), "save it as UTF-8"),
        ("a.txt", TEXT.encode("cp862"), "UTF-8"),
        ("a.txt", TEXT.encode()[:-1], "UTF-8"),
        ("a.txt", b"%PDF-1.7", "PDF"),
        ("a.txt", SAMPLES["word.docx"], "under another name"),
        ("a.pdf", TEXT, "PDF"),
        ("a.doc", TEXT, "save it as .docx"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "password"),
        ("a.docx", TEXT, "damaged"),
        ("a.json", as_sefaria([[TEXT]])[:-9], "not valid JSON"),
        ("a.json", '[{"text": "אמר"}]', "not a text from Sefaria"),
        ("a.json", '{"text": ' + "[" * 500 + "]" * 500 + "}", "nest deeper"),
        ("a.xml", "<list>אמר</list>", "not TEI"),
        ("a.xml", as_tei("<p>אמר"), "not well-formed.*line 1"),
        ("a.html", "<div>" * 5000 + TEXT, "nest too deeply"),
        ("labels.csv", "file;author\na.txt;Ran", "name it metadata.csv"),
        ("a.csv", "text,author\nאמר, רבא,Ran", "Row 2"),
        ("a.jsonl", '{"text": "אמר"}\n{"text"', "Line 2"),
        ("a.xlsx", as_xlsx([["text"], ["א" * 32_767]]), "cuts a text short"),
        ("a.xlsx", as_xlsx([["text"]], lambda book: book.active.cell(1_000_000, 9000, 1)), "limit"),
        ("a.parquet", TEXT, "no Parquet"),
    ],
    ids=range(29),
)
def test_a_refusal_names_its_cause(name, content, cause):
    with pytest.raises(ChatDbError, match=cause):
        read(name, content)


def test_abbreviations_are_not_taken_for_visual_order():
    assert len(read("a.txt", 'הרמב"ם והרמב"ן והר"ן והרי"ף').documents) == 1


@pytest.mark.parametrize("pattern", ["סימן (", "א?"])
def test_a_bad_pattern(pattern):
    with pytest.raises(ChatDbError, match="The pattern"):
        read("a.txt", TEXT, split=pattern)


def test_the_limit_on_size(tmp_path, monkeypatch):
    parquet = io.BytesIO()
    pl.DataFrame({"text": [TEXT] * 2000}).write_parquet(parquet)
    monkeypatch.setattr(limits, "FILE_BYTES", 100_000)
    files = find(tmp_path, {"a.txt": TEXT * 1000, "b.zip": as_zip({"b.txt": TEXT * 1000})}).files
    assert len(files) == 2
    for file in files:
        with pytest.raises(ChatDbError, match="over the limit"):
            readers.load(file)
    for name, data in [("a.docx", SAMPLES["word.docx"]), ("a.parquet", parquet.getvalue())]:
        with pytest.raises(ChatDbError, match="over the limit"):
            read(name, data)


def test_the_limit_on_expansion(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_FROM", 1000)
    (file,) = find(tmp_path, {"a.zip": as_zip({"a.txt": "א" * 500_000})}).files
    with pytest.raises(ChatDbError, match="200 times its size"):
        readers.load(file)


def test_the_limit_on_files_counts_inner_archives(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_FILES", 5)
    inner = as_zip({"a.txt": TEXT, "b.txt": TEXT})
    listing = find(tmp_path, {"a.zip": as_zip({"1.zip": inner, "2.zip": inner})})
    assert listing.files == []
    assert "5 files" in causes(listing)


def test_the_limit_on_nesting(tmp_path):
    archive = b""
    for depth in (4, 3, 2, 1):
        archive = as_zip({f"{depth}.txt": TEXT} | ({"inner.zip": archive} if archive else {}))
    listing = find(tmp_path, {"a.zip": archive})
    assert list(labels(listing)) == ["1.txt", "2.txt", "3.txt"]
    assert readers.load(listing.files[-1]) == TEXT.encode()
    assert "deeper than the limit of 3" in causes(listing)


def test_archive_paths_stay_inside(tmp_path):
    names = ["../a.txt", "/b.txt", "c\\..\\..\\c.txt", "d\\d.txt"]
    listing = find(tmp_path, {"a.zip": as_zip(dict.fromkeys(names, TEXT))})
    assert [file.members for file in listing.files] == [("d/d.txt",)]
    assert causes(listing).count("leads outside") == 3


@pytest.mark.parametrize("encoding", ["cp862", "utf-8"])
def test_unmarked_hebrew_names_in_an_archive(tmp_path, encoding):
    name = "שבת".encode(encoding)
    archive = as_zip({"x" * len(name) + ".txt": TEXT}).replace(b"x" * len(name), name)
    (file,) = find(tmp_path, {"a.zip": archive}).files
    assert (file.name, readers.load(file)) == ("שבת.txt", TEXT.encode())


def test_a_changed_archive_is_read_anew(tmp_path):
    (before,) = find(tmp_path, {"a.zip": as_zip({"a.txt": "אמר"})}).files
    (after,) = find(tmp_path, {"a.zip": as_zip({"a.txt": TEXT})}).files
    assert before.stamp != after.stamp
    assert readers.load(after) == TEXT.encode()


def assert_read_or_refused(name, data, **options):
    try:
        book = read(name, data, **options)
    except ChatDbError as error:
        assert str(error).endswith(".")
    else:
        assert book.documents
        assert all(each.text.strip() and "\r" not in each.text for each in book.documents)
        assert all(index < len(book.documents) for index, _, _ in book.expansions)


SCRAPS = [
    *"\"',;\t\n\r<>&{}[]\0 0",
    "אמר",
    "<h2>",
    "</p>",
    '<i class="footnote">',
    "&#13;",
    "null",
    "Daf 2a\n",
]
EDITS = st.lists(
    st.tuples(
        st.integers(0, 1000),
        st.integers(0, 9),
        st.binary(max_size=4) | st.sampled_from(SCRAPS).map(str.encode),
    ),
    min_size=1,
    max_size=4,
)


def damaged(data, edits):
    for place, length, scrap in edits:
        at = len(data) * place // 1000
        data = data[:at] + scrap + data[at + (length or len(scrap)) :]
    return data


@settings(max_examples=400)
@given(st.sampled_from(sorted(SAMPLES)), EDITS, st.sampled_from([None, "none", "סימן"]), st.booleans())
def test_a_damaged_file_gives_no_traceback(name, edits, split, drop_brackets):
    assert_read_or_refused(name, damaged(SAMPLES[name], edits), split=split, drop_brackets=drop_brackets)


@given(st.sampled_from(["word.docx", "table.xlsx"]), st.integers(0, 99), EDITS)
def test_a_damaged_part_of_a_package_gives_no_traceback(name, which, edits):
    package = zipfile.ZipFile(io.BytesIO(SAMPLES[name]))
    parts = {part: package.read(part) for part in package.namelist() if "Effects" not in part}
    read_parts = [
        part for part in parts if any(word in part for word in ("document", "book", "sheet", "String"))
    ]
    part = read_parts[which % len(read_parts)]
    parts.pop("word/styles.xml", None)
    assert_read_or_refused(name, as_zip(parts | {part: damaged(parts[part], edits)}))


@given(st.sampled_from(["a.zip", "metadata.csv"]), EDITS)
def test_a_damaged_archive_or_table_is_listed_or_named(tmp_path_factory, name, edits):
    files = {
        "a.zip": as_zip({"a.txt": TEXT, "b.json": SAMPLES["sefaria.json"]}),
        "metadata.csv": b"file,x\na.zip,1",
    }
    listing = find(tmp_path_factory.mktemp("damaged"), files | {name: damaged(files[name], edits)})
    assert listing.files or listing.problems
    for file in listing.files:
        try:
            readers.read(file, readers.load(file), ReadOptions())
        except ChatDbError as error:
            assert str(error).endswith(".")


JSON = st.recursive(
    st.none()
    | st.integers(0, 9)
    | st.sampled_from(["", "אמר", "Daf", "Teshuva", "Responsa", "Bavli", "<b>"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["", "nodes", "enTitle", "sectionNames"]), inner, max_size=3)
    ),
    max_leaves=8,
)


@given(JSON, JSON, JSON, JSON)
def test_any_shape_of_json_gives_no_traceback(text, schema, names, categories):
    work = as_sefaria(text, schema=schema, sectionNames=names, categories=categories)
    assert_read_or_refused("a.json", work)
    assert_read_or_refused("a.jsonl", work)


TEI_TAGS = [
    "div",
    "div3",
    "ab",
    "choice",
    "abbr",
    "expan",
    "add",
    "del",
    "w",
    "seg",
    "c",
    "am",
    "lb",
    "app",
    "pc",
]
TEI = st.recursive(
    st.sampled_from(["אמר", "ו", "\n ", " ", "׳", ""]),
    lambda inner: st.builds(
        lambda tag, content: f"<{tag}>{''.join(content)}</{tag}>",
        st.sampled_from(TEI_TAGS),
        st.lists(inner, max_size=4),
    ),
    max_leaves=15,
)


@given(TEI)
def test_any_shape_of_tei_gives_clean_text(body):
    book = read("a.xml", as_tei(f"<p>תניא</p>{body}"))
    texts = [each.text for each in book.documents] + [short + full for _, short, full in book.expansions]
    assert set("".join(texts)) <= set("תניאמרו׳ \n")
