"""One work gives the same tokens however it was saved."""

import json
import unicodedata

import polars as pl
import pytest

from chat_db import readers
from chat_db.hebrew.tokeniser import tokenise
from chat_db.readers.model import ReadOptions
from tests.readers.saving import as_zip, find, in_binary_formats, in_text_formats

WRITTEN = ["שָׁאַלְתָּ: מה שאמר רשב\"א, וכו'.\nתשובה; דבר ברור הוא", 'עוד שָׁאלת בענין "שטר" שנמחק']
SAVINGS = [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1255", "\r")]


def forms(texts):
    return tokenise(pl.Series(texts))["form"].to_list()


def assert_same_in_every_format(texts, folder):
    files = in_binary_formats(texts)
    for name, text in in_text_formats(texts).items():
        for encoding, line_end in SAVINGS:
            files[f"{encoding}/{name}"] = text.replace("\n", line_end).encode(encoding)
        files[f"decomposed/{name}"] = unicodedata.normalize("NFD", text).encode()
    files["presentation.txt"] = "\n".join(texts).replace("ש\u05b8\u05c1", "\ufb2a\u05b8").encode()
    files["all.zip"] = as_zip(
        {name: data for name, data in files.items() if name.startswith(("cp", "t", "w"))}
    )
    witnesses = "file,witness\n" + "\n".join(f"{name},{place}" for place, name in enumerate(files))
    listing = find(folder, files | {"metadata.csv": witnesses})
    assert (listing.problems, listing.passed_over, len(listing.files)) == ([], {}, 67)

    expected = forms(texts)
    results = {}
    for file in listing.files:
        book = readers.read(file, readers.load(file), ReadOptions())
        results.setdefault(tuple(document.text for document in book.documents), file)
    for result, file in results.items():
        assert forms(list(result)) == expected, file.address
        assert len(result) == (1 if file.name in ("שאלות ותשובות.txt", "presentation.txt") else len(texts))


def test_a_short_text(tmp_path):
    assert_same_in_every_format(WRITTEN, tmp_path)


def test_a_real_work(shared, tmp_path):
    work = json.loads((shared / "corpora/responsa/rambam.json").read_bytes())
    texts = ["\n".join(filter(None, responsum)) for responsum in work["text"]]
    assert_same_in_every_format(
        [text.encode("cp1255", "ignore").decode("cp1255") for text in texts], tmp_path
    )


@pytest.mark.parametrize("folder", ["responsa", "editions", "zohar", "authors"])
def test_real_folders_are_read_whole(shared, folder):
    listing = readers.find(shared / "corpora" / folder, ReadOptions())
    rows = (shared / "corpora" / folder / "metadata.csv").read_text(encoding="utf-8").splitlines()
    assert (listing.problems, listing.notes, len(listing.files)) == ([], [], len(rows) - 1)
    books = {file.name: readers.read(file, readers.load(file), ReadOptions()) for file in listing.files}
    assert not any("<b>" in document.text for book in books.values() for document in book.documents)
    if folder == "responsa":
        assert [each.passage for each in books["meyuchasot.json"].documents] == list(map(str, range(1, 289)))
        assert books["ramban-shabbat.txt"].documents[0].passage == "2a"
