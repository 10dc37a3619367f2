"""Uploads, labels, removal and corrections."""

import io
import shutil
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chat_db import ChatDbError, Warehouse
from chat_db.readers import grids, limits
from chat_db.readers.amending import amend, unguarded
from chat_db.service import uploads
from tests.service import corpus
from tests.support import prose, rows, table, works, write
from tests.workbench.serving import said, send, visit


def files(**contents):
    return {"files": [(io.BytesIO(text.encode()), name) for name, text in contents.items()]}


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(["..", ".", "/", "\\", "C:", " ", "a", "\0", "~", "CON", "א", "\n"]), max_size=8)
)
def test_no_name_leads_out_of_its_folder(parts):
    path = uploads._inside("".join(parts))
    assert not path.is_absolute() and not any(
        part.strip().startswith(".") or "\0" in part for part in path.parts
    )


def test_an_upload_is_plain_files_in_a_folder_of_its_own(warehouse, client):
    names = ["../../stems.csv", "/etc/a.txt", "ספרים/רשב'א.txt", ".hidden/b.txt"]
    before = (warehouse.folder / "stems.csv").read_bytes()
    send(client, "/uploads", files(**dict.fromkeys(names, "שלום")))
    (upload,) = warehouse.uploads().all()
    assert upload.files() == ["etc/a.txt", "stems.csv", "ספרים/רשב'א.txt"]
    assert upload.path.parent == warehouse.folder / "uploads"
    assert (warehouse.folder / "stems.csv").read_bytes() == before
    assert "is not in the corpus yet" in said(visit(client, "/"))
    assert client.post("/uploads/../discard").status_code == 400
    assert client.post(f"/uploads/{upload.name}/discard", data={"file": "../../stems.csv"}).status_code == 400
    send(client, f"/uploads/{upload.name}/discard")
    assert not warehouse.uploads().all()


def test_an_upload_has_the_limits_of_ingest(warehouse, client, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    monkeypatch.setattr(limits, "ARCHIVE_FILES", 2)
    for sent, cause in [
        (files(a="שלום", b="ש" * 501), "b: It holds"),
        (files(a="א", b="ב", c="ג"), "at most 2 files"),
        (files(**{"x/../a": "א", "x/a": "ב"}), "Two of the files"),
        ({}, "No file came"),
    ]:
        assert cause in said(send(client, "/uploads", sent))
    assert not warehouse.uploads().all()


def test_an_upload_is_seen_added_replaced_and_refreshed(warehouse, client):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("Hillel/zipped.txt", prose(3))
    book = f"סימן א\n{prose(1)}\nסימן ב\n{prose(2)}"
    sent = files(**{"all/Shammai/book.txt": book, "all/scan.pdf": "%PDF-1.4"})
    sent["files"].append((io.BytesIO(packed.getvalue()), "all.zip"))
    address = client.post("/uploads", data=sent).location
    options = {"split": "word", "word": "סימן", "folder_labels": ["_", "author"]}
    assert len(visit(client, address).xpath("//select[@name='folder_labels']")) == 2
    preview = said(visit(client, f"{address}/preview", **options))
    assert (
        "2 works, 3 documents" in preview
        and "scan.pdf: It is a PDF" in preview
        and "author: Hillel" in preview
    )
    assert "2 new" in said(send(client, address, options))
    assert rows(
        warehouse, "select author, documents from works where work in ('book', 'zipped') order by 1"
    ) == [
        ("Hillel", 1),
        ("Shammai", 2),
    ]
    assert "so it is kept" in said(send(client, f"{address}/discard"))

    assert "It is empty" in said(send(client, f"{address}/files", files(**{"book.txt": ""})))
    send(client, f"{address}/files", files(**{"book.txt": f"{book}\nסימן ג\n{prose(4)}"}))
    report = warehouse.refresh()
    assert (report.corpus.files["changed"], report.problems) == (1, [])  # the PDF is set aside
    assert next(warehouse.folder.glob("uploads/*/.earlier/1/all/Shammai/*")).read_text("utf-8") == book
    send(client, address)
    assert rows(warehouse, "select documents from works where work = 'book'") == [(1,)]


def test_an_author_typed_as_unknown_is_none(warehouse, client):
    send(
        client, client.post("/uploads", data=files(**{"new.txt": prose(1)})).location, {"author": " Unknown"}
    )
    assert rows(warehouse, "select author from works where work = 'new'") == [(None,)]


def test_a_backup_reads_its_own_uploads(tmp_path):
    first = Warehouse(tmp_path / "first")
    first.create()
    upload = first.uploads().receive([("a.txt", io.BytesIO(prose(1).encode()))])
    first.uploads().add(upload.name, labels={"author": "Hillel"})
    second = Warehouse(shutil.copytree(first.folder, tmp_path / "second"))
    write(upload.path, {"a.txt": prose(2, 50)})
    assert second.refresh().problems == []
    (file, author, length), *_ = rows(second, "select file, author, length from documents")
    assert (Path(file).is_relative_to(second.folder), author, length) == (True, "Hillel", 300)


def test_the_grid_writes_a_file_that_wins_and_that_refresh_sees(warehouse, texts, client):
    metadata = (texts / "metadata.csv").read_bytes()
    cells = {each.get("aria-label"): each.name for each in visit(client, "/labels").xpath("//tbody//input")}
    changes = {
        "author of alef": "unknown",
        "author of gimel": " david",
        "work of dalet": "=1+1",
        "New label of bet": "1310",
    }
    unnamed = send(client, "/labels", {cells[name]: value for name, value in changes.items()})
    assert "no name" in said(unnamed)
    send(client, "/labels", dict(unnamed.get_element_by_id("labels").form_values()) | {"new": "Year"})
    assert rows(warehouse, "select work, author, year from documents order by work") == [
        ("=1+1", "David", None),
        ("alef", None, None),
        ("bet", "Avraham", 1310),
        ("gimel", "David", None),
    ]
    edits = warehouse.folder / "label_edits.csv"
    assert (
        "dalet,,work,'=1+1" in edits.read_text("utf-8-sig")
        and (texts / "metadata.csv").read_bytes() == metadata
    )
    assert warehouse.result("closed").is_stale
    assert warehouse.refresh().problems == []  # the study follows its work's new name
    assert warehouse.result("closed").study.against == ["=1+1"]

    warehouse.relabel(("alef", None, "author", "Avraham"))
    assert "alef" not in edits.read_text("utf-8-sig")
    write(
        warehouse.folder,
        {edits.name: "My edits\nWork;Witness;Label;Value\nalef;;Author;Hillel\ngone;;author;x\n"},
    )
    assert "labels 'gone', which no file" in warehouse.refresh().corpus.notes[-1]
    assert rows(warehouse, "select work from works where author = 'Hillel' or work = 'dalet' order by 1") == [
        ("alef",),
        ("dalet",),
    ]
    write(warehouse.folder, {edits.name: "work,witness,label,value\nalef,,work,\n"})
    with pytest.raises(ChatDbError, match="line 2: A work needs a name"):
        warehouse.refresh()


def test_two_files_given_one_work_count_once_until_each_has_a_witness(tmp_path):
    warehouse = Warehouse(tmp_path / "warehouse")
    write(tmp_path / "texts", {"a.txt": prose(1, 600), "b copy.txt": prose(1, 590) + ' ר"י'})
    warehouse.ingest(tmp_path / "texts")
    write(warehouse.folder, {"abbreviations.csv": 'abbreviation,expansion,work\nר"י,רבי יוסי,b copy\n'})
    warehouse.catch_up()
    report = warehouse.relabel(("b copy", None, "work", "a"))
    assert any("nearly repeats" in note for note in report.notes)
    assert dict(warehouse.labels().select("given_work", "words").rows()) == {"a": 600, "b copy": 0}
    warehouse.relabel(("a", None, "witness", "P"), ("b copy", None, "witness", "M"))
    assert rows(warehouse, "select work, witnesses from works") == [("a", 2)]
    assert rows(warehouse, "select word from tokens where form = 'ר\"י'") == [("רבי יוסי",)]


def test_a_removed_work_comes_back_alone(warehouse, texts, client):
    write(texts, {"both.csv": table([{"work": name, "text": prose(name)} for name in ("one", "two")])})
    warehouse.ingest(texts)
    warehouse.relabel(("one", None, "work", "first"))
    for name in ("first", "two", "alef"):
        assert "was removed" in said(send(client, "/work/remove", {"name": name}))
    assert client.post("/work/remove", data={"name": str(texts)}).status_code == 404
    (texts / "alef.txt").unlink()
    assert warehouse.removed().select("work", "restorable").rows() == [
        ("alef", False),
        ("first", True),
        ("two", True),
    ]
    assert "is missing" in said(send(client, "/work/restore", {"name": "alef"}))
    send(client, "/work/restore", {"name": "first"})
    assert works(warehouse) == ["bet", "dalet", "first", "gimel"]
    write(texts, {"both.csv": ""})
    assert "Nothing was restored" in said(send(client, "/work/restore", {"name": "two"}))
    assert "two" in warehouse.removed()["work"]
    (texts / "bet.txt").unlink()
    assert "It cannot be restored" in said(visit(client, "/work", name="bet"))


def test_a_word_is_corrected_here_or_everywhere_and_undone(warehouse, texts, client):
    corpus.add_work(texts, "mine", "x", 'אמר ר"י ואמר ר"י ודברים שונים')
    warehouse.ingest(texts)
    write(
        warehouse.folder, {"stems.csv": "My roots\n\nform;stem;remark\nודברים;בור;guess\nשונים;שנה;=sure\n"}
    )
    document = warehouse.sql("select document_id from documents_of('mine')").item()

    def correct(position, **changes):
        form = visit(client, address := f"/document/{document}/word/{position}").xpath(
            "//form[@method='post']"
        )[0]
        page = send(client, address, dict(form.form_values()) | changes)
        return said(page), rows(
            warehouse, f"select word, stem from tokens where document_id = {document} order by position"
        )

    _, read = correct(2, reading="רבי יוסי")
    assert read[1][0] == "רבי יוסי" != read[3][0]
    _, read = correct(2, reading="רבי ינאי", scope="everywhere")
    assert read[1][0] == read[3][0] == "רבי ינאי"
    _, read = correct(5, stem="ד-ב-ר", suffix="", content="yes")
    assert read[4] == ("ודברים", "דבר")
    assert warehouse.analysis(document, 5).parts == [
        {"word": "ודברים", "prefix": "ו-", "suffix": None, "kind": "content"}
    ]
    kept = "My roots\n\nform;stem;remark\nשונים;שנה;=sure\n"
    assert (warehouse.folder / "stems.csv").read_text("utf-8-sig") == f"{kept}ודברים;ד-ב-ר;\n"

    page, _ = correct(5, reading="דברים", stem="root")
    assert "The correction was not saved. 'root' is not one word" in page
    assert warehouse.outdated() is None
    assert "no longer at that place" in correct(5, form="אחר", stem="אחר")[0]
    for each in warehouse.analysis(document, 5).corrections:
        correct(5, undo=each.key)
    assert (warehouse.folder / "stems.csv").read_text("utf-8-sig") == kept


def test_a_correction_stays_with_its_text_through_any_relabelling(tmp_path):
    warehouse = Warehouse(tmp_path / "warehouse")
    write(
        tmp_path / "texts",
        {name: f'אמר ר"י ולר"י {prose(name)}' for name in ("a\u200f.txt", "b/1.txt", "b/2.txt")},
    )
    warehouse.ingest(tmp_path / "texts" / "a\u200f.txt")
    warehouse.ingest(tmp_path / "texts" / "b", labels={"work": "b"})
    a, b, other = warehouse.sql("select document_id from documents order by work, ordinal")["document_id"]

    def read():
        found = dict(rows(warehouse, "select document_id, word from tokens where position = 2"))
        return [found[each].removeprefix("רבי ") for each in (a, b, other)]

    warehouse.correct(a, 2, "רבי ינאי", "work")
    warehouse.correct(b, 2, "רבי יונה", "work")
    warehouse.correct(other, 2, "רבי ירמיה", "here")
    warehouse.relabel(("a", None, "author", "Hillel"))  # Windows leaves such marks in Hebrew names
    assert rows(warehouse, "select author from works order by work") == [("Hillel",), (None,)]
    for name in ("a", "b", "a"):
        warehouse.relabel(("b", None, "work", name))
        assert read() == ["ינאי", "יונה", "ירמיה"]
    warehouse.correct(b, 3, "ולרבי יוסי")
    assert warehouse.analysis(b, 3).word == "ולרבי יוסי"
    narrow = [each for each in warehouse.analysis(other, 2).corrections if each.scope == "here"]
    warehouse.undo_correction(other, 2, narrow[0].key)
    assert read() == ["ינאי", "יונה", "יונה"]
    warehouse.correct(b, 2, "רבי יוסי", "work")
    assert read() == ["יוסי"] * 3


@settings(max_examples=60)
@given(
    st.lists(
        st.text("=+-@'\",;1.0 Nא\n", min_size=1, max_size=5).filter(lambda cell: cell == cell.strip() != ""),
        min_size=1,
    )
)
def test_what_is_written_for_a_spreadsheet_is_read_back_and_is_no_formula(tmp_path_factory, cells):
    path = tmp_path_factory.mktemp("amended") / "a.csv"
    for cell in cells:
        amend(path, ["key", "value"], added=[{"key": "k", "value": cell}])
    found = [row.cells["value"] for row in grids.read(path.read_bytes(), "key", path)]
    assert list(map(unguarded, found)) == cells
    assert not any(cell[0] in "=+-@" for cell in found)
