import unicodedata

import pytest

from chat_db import readers
from chat_db.readers.model import ReadOptions
from tests.readers.saving import as_csv, as_strict, as_xlsx, as_zip, causes, find, labels

TEXTS = {"a.txt": "אמר", "sub/שָׁלום.txt": "רבא"}
ROWS = [["file", "author", "year"], ["a.txt", 'רשב"א', 1310], ["sub/שָׁלום.txt", "Ran, the", None]]
LABELS = {"a.txt": {"author": 'רשב"א', "year": "1310"}, "שָׁלום.txt": {"author": "Ran, the"}}
UNTIDY = [
    ["My corpus"],
    [],
    [" File", "AUTHOR ", "Year"],
    ["./A.TXT ", ' רשב"א\u200f', 1310],
    [],
    ["sub\\שָׁלום", "Ran,  the"],
]


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("metadata.csv", as_csv(ROWS)),
        ("Metadata.CSV", ("sep=;\n" + as_csv(ROWS, ";")).replace("\n", "\r\n").encode("utf-8-sig")),
        ("metadata.csv", as_csv(ROWS).encode("cp1255")),
        ("metadata.txt", as_csv(ROWS, "\t").encode("utf-16")),
        ("metadata.csv", unicodedata.normalize("NFD", as_csv(UNTIDY))),
        ("metadata.csv", 'file, author, year,,\na.txt, רשב"א, 1310,,\nsub/שָׁלום.txt, "Ran, the" ,,,'),
        ("metadata.xlsx", as_xlsx(ROWS)),
        ("metadata.xlsx", as_strict(as_xlsx(ROWS))),
        ("metadata.xlsx", as_xlsx([[], *([None, *row] for row in UNTIDY)])),
    ],
    ids=range(9),
)
def test_a_table_as_people_save_it(tmp_path, name, table):
    listing = find(tmp_path, TEXTS | {name: table})
    assert (labels(listing), listing.problems, listing.notes) == (LABELS, [], [])


def test_merged_cells_hold_for_each_row(tmp_path):
    rows = [[], [None, "file", "author"], [None, "a.txt", "Ran"], [None, "b.txt"]]
    table = as_xlsx(rows, lambda workbook: workbook.active.merge_cells("C3:C4"))
    listing = find(tmp_path, {"a.txt": "אמר", "b.txt": "רבא", "metadata.xlsx": table})
    assert labels(listing) == {"a.txt": {"author": "Ran"}, "b.txt": {"author": "Ran"}}


@pytest.mark.parametrize("at", ["sub", "sub/שָׁלום.txt"])
def test_a_part_of_a_folder_gets_the_same_labels(tmp_path, at):
    listing = find(tmp_path, TEXTS | {"metadata.csv": as_csv(ROWS)}, at=at)
    assert (labels(listing), listing.problems) == ({"שָׁלום.txt": {"author": "Ran, the"}}, [])


def test_a_table_in_an_archive(tmp_path):
    listing = find(tmp_path, {"all.zip": as_zip(TEXTS | {"metadata.csv": as_csv(ROWS)})}, at="all.zip")
    assert labels(listing) == LABELS


def test_the_nearest_table_wins_over_others_and_over_options(tmp_path):
    tables = {"metadata.csv": "file,author,genre\nsub,Rif,law", "sub/metadata.csv": "file,author\nb.txt,Ran"}
    listing = find(tmp_path, tables | {"sub/b.txt": "אמר"}, labels={"Author": "Rosh", "Year": "1300"})
    assert labels(listing) == {"b.txt": {"author": "Ran", "genre": "law", "year": "1300"}}


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ({"metadata.csv": "name,author\na.txt,Ran"}, "no column named 'file'"),
        ({"metadata.csv": "file,work,author\na.txt,Teshuvot, IV,Ran"}, "Row 2 has 'Ran' in a column without"),
        ({"metadata.csv": "file,author,Author\na.txt,Ran,Rif"}, "two columns named 'author'"),
        (
            {"metadata.csv": 'file,author\na.txt,"Ran\nb.txt,Rif'},
            "Row 2 has a cell that opens with a quotation",
        ),
        ({"metadata.csv": 'file,author\na.txt,???"?'}, "Hebrew was lost"),
        ({"metadata.csv": "file,work\na.txt,A", "metadata.tsv": "file\twork\na.txt\tB"}, "which differ"),
        ({"metadata.xlsx": as_xlsx([["file", "work"], ["a.txt", "#REF!"]])}, "Cell B2"),
        ({"metadata.xlsx": as_xlsx(ROWS, lambda book: book.copy_worksheet(book.active))}, "each have"),
        ({"metadata.xlsx": "no workbook"}, "damaged"),
        ({"metadata.ods": "other"}, "Save it as metadata.xlsx"),
    ],
    ids=range(10),
)
def test_an_unreadable_table_holds_back_its_files_and_no_others(tmp_path, tables, cause):
    files = {f"in/{name}": content for name, content in (TEXTS | tables).items()}
    listing = find(tmp_path, files | {"inn/c.txt": "אמר"})
    assert list(labels(listing)) == ["c.txt"]
    assert cause in causes(listing)


def test_a_row_without_a_file_and_a_file_without_a_row_are_named(tmp_path):
    listing = find(tmp_path, {"rashba.txt": "אמר", "metadata.csv": "file,author\nrasba.txt,Rashba\n,Ran"})
    assert "Row 2 names 'rasba.txt'" in causes(listing)
    assert "Did you mean 'rashba.txt'?" in causes(listing)
    assert "Row 3 has labels but no file" in causes(listing)
    assert "no row for rashba.txt" in listing.notes[0]


def test_a_file_with_two_rows(tmp_path):
    table = "file,author\na.txt,Ran\na.txt,Rif\nb.txt,Ran\nb.txt,Ran"
    listing = find(tmp_path, {"a.txt": "אמר", "b.txt": "רבא", "metadata.csv": table})
    assert list(labels(listing)) == ["b.txt"]
    assert "Rows 2 and 3" in causes(listing)
    assert "rows 4 and 5" in listing.notes[0]


def test_labels_that_differ_in_case_are_one_but_sigla_are_not(tmp_path):
    table = "file,author,witness\na,ibn ezra,P\nb,Ibn Ezra,p\nc,Ibn Ezra,K"
    listing = find(tmp_path, {f"{name}.txt": "אמר" for name in "abc"} | {"metadata.csv": table})
    assert [tuple(each.values()) for each in labels(listing).values()] == [
        ("Ibn Ezra", each) for each in "PpK"
    ]
    assert "'ibn ezra', 'Ibn Ezra'" in listing.notes[0]
    assert "kept apart" in listing.notes[1]


def test_labels_from_folders(tmp_path):
    files = {
        "Ran/Responsa/a.txt": "אמר",
        "Rif/Responsa/b.txt": "אמר",
        "Rif/Laws/old/c.txt": "אמר",
        "d.txt": "אמר",
    }
    listing = find(tmp_path, files, folder_labels=["author", "work"])
    assert labels(listing) == {
        "a.txt": {"author": "Ran", "work": "Responsa (Ran)"},
        "b.txt": {"author": "Rif", "work": "Responsa (Rif)"},
        "c.txt": {"author": "Rif", "work": "Laws"},
    }
    assert "gives its author" in causes(listing)


def test_the_folder_that_an_archive_was_made_from_gives_no_label(tmp_path):
    files = {"corpus.zip": as_zip({"corpus/Ran/a.txt": "אמר"})}
    assert labels(find(tmp_path, files, at="corpus.zip", folder_labels=["author"])) == {
        "a.txt": {"author": "Ran"}
    }


def test_stylo_names(tmp_path):
    listing = find(tmp_path, {"Ran_On_Shabbat.txt": "אמר", "other.txt": "רבא"}, stylo_names=True)
    assert labels(listing) == {"Ran_On_Shabbat.txt": {"author": "Ran", "work": "On_Shabbat"}}
    assert "not Author_Title" in causes(listing)


def test_every_file_is_listed_or_named_except_hidden_ones_and_the_warehouse(tmp_path):
    names = ["10.txt", "2.txt", ".DS_Store", "~$a.docx", "__MACOSX/a.txt", "scan.pdf", "house/sefaria/b.txt"]
    find(tmp_path, dict.fromkeys(names, "אמר"))
    listing = readers.find(tmp_path, ReadOptions(), exclude=tmp_path / "house")
    assert list(labels(listing)) == ["2.txt", "10.txt"]
    assert [problem.address for problem in listing.problems] == [str(tmp_path / "scan.pdf")]
    inside = readers.find(tmp_path / "house/sefaria", ReadOptions(), exclude=tmp_path / "house")
    assert list(labels(inside)) == ["b.txt"]


def test_a_missing_path_and_an_empty_folder_are_problems(tmp_path):
    assert "no such file" in causes(find(tmp_path, at="missing"))
    assert "holds no texts" in causes(find(tmp_path))


def test_a_link_back_to_a_folder_is_not_followed(tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path)
    listing = find(tmp_path, {"a.txt": "אמר"})
    assert len(listing.files) == 1
    assert "read once" in listing.notes[0]
