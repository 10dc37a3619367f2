"""A folder that someone works in."""

import os

import pytest

from chat_db.ingest.sync import rescan
from tests.readers.saving import as_tei, as_xlsx
from tests.support import prose, rows, table, works, write


def revised(text):
    """With one word in thirty changed, and some added."""
    return (
        " ".join("חדש" if place % 30 == 9 else word for place, word in enumerate(text.split())) + " ועוד דבר"
    )


def files(warehouse):
    return [
        name for (name,) in rows(warehouse, "select distinct parse_filename(file) from documents order by 1")
    ]


def age(path, days):
    os.utime(path, (0, path.stat().st_mtime - days * 86400))


@pytest.mark.parametrize("name", ["a.txt~", "a.txt.bak", "#a.txt#"])
def test_an_editors_backup_is_named_and_not_read(warehouse, texts, name):
    write(texts, {"a.txt": prose(1), name: prose(2)})
    report = warehouse.ingest(texts)
    assert (files(warehouse), report.problems, report.notes) == (
        ["a.txt"],
        [],
        [f"Backups are passed over: {name}."],
    )


@pytest.mark.parametrize("words", [60, 400, 20_000])
@pytest.mark.parametrize("order", ["together", "old first", "new first"])
def test_of_two_copies_in_one_work_the_newer_counts(warehouse, texts, words, order):
    both = {"draft.txt": prose(1, words), "sent.txt": revised(prose(1, words))}
    write(texts, {"other.txt": prose(2, words)})
    for name in sorted(both, reverse=order == "new first"):
        write(texts, {name: both[name]})
        age(texts / name, name == "draft.txt")
        if order != "together":
            warehouse.ingest(texts, labels={"work": "Book"})
    (note,) = warehouse.ingest(texts, labels={"work": "Book"}).notes
    assert files(warehouse) == ["other.txt", "sent.txt"]
    assert note.index("draft.txt nearly repeats") < note.index("sent.txt")
    stamp = warehouse.stamp()
    assert (warehouse.ingest(texts).notes, warehouse.stamp(), warehouse.status().waiting) == (
        [note],
        stamp,
        [],
    )


def test_a_copy_counts_again_when_it_is_one_no_longer(warehouse, texts):
    def label(old):
        write(texts, {"metadata.csv": f"file,work,witness\na.txt,Book,\na old.txt,{old}"})
        rescan(warehouse.database)
        return files(warehouse)

    write(texts, {"a.txt": revised(prose(1)), "a old.txt": prose(1)})
    warehouse.ingest(texts)
    both = ["a old.txt", "a.txt"]
    assert [label(each) for each in ("Book,", "Book,draft", "Book,", "Other,", "Book,")] == [
        ["a.txt"],
        both,
    ] * 2 + [["a.txt"]]
    write(texts, {"a.txt": prose(2)})
    assert label("Book,") == both
    write(texts, {"a.txt": revised(prose(1))})
    assert label("Book,") == ["a.txt"]
    warehouse.remove("Book")
    write(texts, {"a.txt": revised(prose(1)) + " שלום"})
    assert label("Book,") == []
    warehouse.ingest(texts, restore=True)
    warehouse.remove(str(texts / "a.txt"))
    assert label("Book,") == ["a old.txt"]


def test_an_excerpt_or_an_older_table_is_not_counted_twice(warehouse, texts):
    lines = [{"work": work, "text": prose(seed)} for seed, work in enumerate("xy")]
    write(
        texts,
        {"all.csv": table([*lines, {"work": "z", "text": prose(7, 100)}]), "all - Copy.csv": table(lines)},
    )
    write(
        texts,
        {
            "book/whole.txt": prose(9, 6000),
            "book/chapter.txt": prose(9, 2000),
            "metadata.csv": "file,work\nbook,Book",
        },
    )
    warehouse.ingest(texts)
    assert files(warehouse) == ["all.csv", "whole.txt"]


def test_text_that_no_other_file_has_is_kept(warehouse, texts):
    for name, own in (("a.csv", 2), ("b.csv", 3)):
        lines = [{"passage": 1, "text": prose(1, 3000)}, {"passage": own, "text": prose(own, 600)}]
        write(texts, {name: table(lines)})
    write(texts, {"whole.txt": prose(9, 4500), "start.txt": prose(9, 3000)})
    age(texts / "whole.txt", 1)
    warehouse.ingest(texts, labels={"work": "Book"})
    assert files(warehouse) == ["a.csv", "b.csv", "whole.txt"]


def test_the_text_of_a_missing_file_is_not_dropped_as_a_copy(warehouse, texts):
    write(texts, {"part.txt": prose(1, 1500)})
    warehouse.ingest(texts, labels={"work": "Book"})
    (texts / "part.txt").unlink()
    write(texts, {"whole.txt": prose(1, 6000)})
    assert "missing" in warehouse.ingest(texts).problems[0].cause
    assert files(warehouse) == ["part.txt", "whole.txt"]


def test_of_two_equal_files_the_one_named_as_a_copy_is_left_out(warehouse, texts):
    write(texts, {"a - Copy.txt": prose(1), "a.txt": prose(1)})
    warehouse.ingest(texts)
    assert works(warehouse) == ["a"]


def test_our_own_reports_and_exports_are_passed_over(warehouse, texts):
    write(texts, {f"{seed}.txt": prose(seed, 600) for seed in range(3)})
    warehouse.ingest(texts)
    warehouse.compare(name="השוואה")
    warehouse.report(path=texts / "report.html", charts=texts / "charts")
    warehouse.save_studies(texts / "studies.toml")
    for ending in ("xlsx", "csv", "jsonl", "parquet"):
        warehouse.export("select work, text from documents", texts / f"texts.{ending}")
        warehouse.export("השוואה", texts / f"study.{ending}")
    write(texts, {"redirected.csv": warehouse.sql("from documents").write_csv()})
    report = warehouse.ingest(texts)
    assert (report.problems, len(report.notes), files(warehouse)) == ([], 1, ["0.txt", "1.txt", "2.txt"])
    assert len(warehouse.ingest(texts / "texts.csv", dry_run=True).works) == 3


@pytest.mark.parametrize("cell", ["NA", "#N/A", "NULL", "Unknown", "?"])
@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_mark_for_no_value_is_no_author(warehouse, texts, cell, ending):
    write(texts, {"a.txt": prose(1), "b.csv": f"text,author\n{prose(2)},{cell}"})
    lines = [["file", "author"], ["a.txt", cell]]
    (texts / f"metadata.{ending}").write_bytes(
        as_xlsx(lines) if ending == "xlsx" else "\n".join(map(",".join, lines)).encode()
    )
    assert warehouse.ingest(texts).problems == []
    assert rows(warehouse, "select author from works") == [(None,), (None,)]


@pytest.mark.parametrize(
    ("name", "sheet"),
    [("b.txt", "file,author\nb.txt,"), ("b.txt", "file\nb.txt"), ("in/b.txt", "file,author\nin/b.txt,NA")],
)
def test_a_cleared_author_stays_cleared_when_the_file_is_renamed(warehouse, texts, name, sheet):
    write(texts, {"a.txt": prose(1), "metadata.csv": "file,author\na.txt,Ran"})
    warehouse.ingest(texts)
    (texts / "a.txt").unlink()
    write(texts, {name: prose(1), "metadata.csv": sheet})
    warehouse.ingest(texts)
    assert rows(warehouse, "select work, author from works") == [("a", None)]


@pytest.mark.parametrize("words", [3, 300])
@pytest.mark.parametrize("by_path", [False, True])
def test_a_new_work_under_the_name_of_a_removed_file_is_taken(warehouse, texts, words, by_path):
    write(texts, {"a.txt": prose(1, words), "b.txt": prose(2)})
    warehouse.ingest(texts)
    warehouse.remove(str(texts / "a.txt") if by_path else "a")
    write(texts, {"a.txt": f"{prose(1, words)}."})
    assert "stays out" in rescan(warehouse.database).notes[0]
    write(texts, {"a.txt": prose(3, words)})
    assert rescan(warehouse.database).files["new"] == 1
    assert works(warehouse) == ["a", "b"]


@pytest.mark.parametrize("author", ["José", "Émile", "Müller", "JosÃ©"])
def test_a_western_sheet_is_right_or_named(warehouse, texts, author):
    write(texts, {"a.txt": prose(1)})
    (texts / "metadata.csv").write_bytes(
        f"file,author\na.txt,{author}".encode("utf-8" if "Ã" in author else "cp1252")
    )
    (problem,) = warehouse.ingest(texts).problems
    assert "UTF-8" in problem.cause
    write(texts, {"metadata.csv": "file,author\na.txt,José"})
    assert warehouse.ingest(texts).works["author"].to_list() == ["José"]


def test_an_empty_cell_clears_a_siglum(warehouse, texts):
    write(texts, {"a.xml": as_tei(f'<div3 xml:id="TS12.4.1"><ab>{prose(1)}</ab></div3>')})
    for sheet, witness in (("file,year\na.xml,", "TS12"), ("file,witness\na.xml,", None)):
        write(texts, {"metadata.csv": sheet})
        assert warehouse.ingest(texts).changed
        assert rows(warehouse, "select witness, passage from documents") == [(witness, "4.1")]


def test_many_overlaps_are_one_line_and_a_view(warehouse, texts):
    for seed in range(8):
        mishnah = prose(seed, 1500)
        write(
            texts,
            {f"mishnah {seed}.txt": mishnah, f"gemara {seed}.txt": f"{mishnah} {prose(seed + 10, 6000)}"},
        )
    (note,) = warehouse.ingest(texts).notes
    assert "8 pairs" in note
    assert "from overlapping_files" in note
    expected = [(f"mishnah {seed}", f"gemara {seed}", 1) for seed in range(8)]
    assert rows(warehouse, "select work, other_work, share from overlapping_files order by 1") == expected
