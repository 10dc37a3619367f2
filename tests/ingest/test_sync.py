import shutil
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chat_db import ChatDbError, Warehouse
from chat_db.ingest.sync import rescan
from chat_db.readers import listing
from tests.support import prose, rows, sefaria, table, works, write


def ids(warehouse):
    return dict(rows(warehouse, "select concat(work, ' ', passage), document_id from documents"))


def test_ingesting_again_does_not_touch_the_file(small, texts):
    before = small.database.path.stat()
    for path in (texts, texts / "first.txt"):
        assert not small.ingest(path).changed
    after = small.database.path.stat()
    assert (after.st_ino, after.st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_an_edit_replaces_the_documents_and_they_keep_their_ids(warehouse, texts):
    write(texts, {"book.txt": f"<h2>א</h2>\n{prose(1)}\n<h2>ג</h2>\n{prose(3)}\n<h2>ד</h2>\n{prose(4)}"})
    warehouse.ingest(texts)
    before = ids(warehouse)
    write(texts, {"book.txt": f"<h2>א</h2>\nשלום רב\n<h2>ב</h2>\n{prose(2)}\n<h2>ג</h2>\n{prose(3)}"})
    assert warehouse.ingest(texts).files["changed"] == 1
    after = ids(warehouse)
    assert [after[key] for key in ("book א", "book ג")] == [before[key] for key in ("book א", "book ג")]
    assert after["book ב"] not in before.values()
    assert rows(
        warehouse,
        "select passage, count(*) from tokens join documents using (document_id) group by 1 order by 1",
    ) == [
        ("א", 2),
        ("ב", 300),
        ("ג", 300),
    ]


@pytest.mark.parametrize("edit", ["", " ועוד דבר"])
def test_a_moved_and_renamed_file_is_the_same_work_with_its_labels(warehouse, texts, tmp_path, edit):
    write(texts, {"old.txt": prose(1, 3000), "metadata.csv": table([{"file": "old.txt", "author": "Ran"}])})
    warehouse.ingest(texts)
    before = ids(warehouse)
    shutil.rmtree(texts)
    write(tmp_path, {"elsewhere/new.txt": prose(1, 3000) + edit})
    assert not warehouse.ingest(tmp_path / "elsewhere").problems
    assert ids(warehouse) == before
    assert rows(warehouse, "select author, parse_filename(file) from documents") == [("Ran", "new.txt")]
    assert not rescan(warehouse.database).problems


def test_a_moved_file_keeps_its_options(warehouse, texts):
    write(texts, {"old.txt": f"סימן א\n{prose(1)}\nסימן ב\n{prose(2)}"})
    warehouse.ingest(texts / "old.txt", split="סימן", labels={"author": "Ran"})
    warehouse.ingest((texts / "old.txt").rename(texts / "new.txt"))
    warehouse.ingest(texts)
    assert rows(warehouse, "select work, author, documents from works") == [("old", "Ran", 2)]


def test_the_same_name_in_two_folders_is_two_works(warehouse, texts):
    write(texts, {"a/book.txt": prose(1), "b/book.txt": prose(2)})
    warehouse.ingest(texts / "a")
    (texts / "a").rename(texts / "unmounted")
    warehouse.ingest(texts / "b")
    assert works(warehouse) == ["book", "book (b)"]


def test_a_missing_file_is_reported_and_kept(small, texts):
    (texts / "first.txt").unlink()
    (problem,) = small.ingest(texts).problems
    assert problem.address.endswith("first.txt")
    shutil.rmtree(texts)
    assert [each.address for each in rescan(small.database).problems] == [str(texts)]
    assert works(small) == ["first", "second"]


def test_an_unreadable_file_is_named_and_its_earlier_text_stays(small, texts):
    write(texts, {"first.txt": "no Hebrew here", "broken.json": "{", "third.txt": prose(3)})
    report = small.ingest(texts)
    assert sorted(problem.address.rpartition("/")[2] for problem in report.problems) == [
        "broken.json",
        "first.txt",
    ]
    assert rows(small, "select work, words from works order by 1") == [
        ("first", 300),
        ("second", 300),
        ("third", 300),
    ]


def test_a_removed_work_stays_out_until_it_is_asked_for(small, texts):
    before = ids(small)
    assert small.remove("first")["words"].to_list() == [300]
    write(texts, {"first.txt": f"{prose(1)} {prose(9)}"})
    assert "stays out" in small.ingest(texts).notes[0]
    rescan(small.database)
    assert works(small) == ["second"]
    assert rows(small, "select count(*) from tokens") == [(300,)]
    small.ingest(texts / "first.txt")
    assert ids(small) == before
    small.remove(str(texts / "second.txt"))
    small.ingest(texts, restore=True)
    assert works(small) == ["first", "second"]
    with pytest.raises(ChatDbError, match="Did you mean 'first'"):
        small.remove("frist")


def test_one_work_of_a_table_can_be_removed(warehouse, texts):
    lines = [{"work": work, "text": prose(seed)} for seed, work in enumerate("aab")]
    write(texts, {"all.csv": table(lines)})
    warehouse.ingest(texts)
    warehouse.remove("a")
    write(texts, {"all.csv": table([*lines, {"work": "c", "text": prose(7)}])})
    warehouse.ingest(texts)
    assert works(warehouse) == ["b", "c"]


def test_a_new_file_of_a_removed_work_stays_out_too(warehouse, texts):
    write(texts, {"zohar/1.txt": prose(1), "other/1.txt": prose(2)})
    warehouse.ingest(texts, folder_labels=["work"])
    warehouse.remove("zohar")
    write(texts, {"zohar/2.txt": prose(3)})
    warehouse.ingest(texts)
    assert works(warehouse) == ["other"]
    warehouse.ingest(texts / "zohar")
    assert rows(warehouse, "select documents from works where work = 'zohar'") == [(2,)]


def test_a_copy_is_reported_and_not_counted_unless_it_is_a_witness(small, texts):
    write(texts, {"copy.html": f"<p>{prose(1)}</p>"})
    assert "same text as 'first'" in small.ingest(texts).notes[0]
    assert works(small) == ["first", "second"]
    write(texts, {"metadata.csv": table([{"file": "copy.html", "work": "first", "witness": "web"}])})
    small.ingest(texts)
    assert rows(small, "select documents from works where work = 'first'") == [(2,)]


def test_an_excerpt_under_another_name_is_reported(warehouse, texts):
    write(texts, {"whole.txt": prose(1, 6000), "other.txt": prose(2, 6000)})
    assert warehouse.ingest(texts).notes == []
    write(texts, {"part.txt": prose(1, 3000)})
    (note,) = warehouse.ingest(texts).notes
    assert "'part'" in note
    assert "'whole'" in note


def test_two_editions_of_one_title_become_witnesses(warehouse, texts):
    write(
        texts,
        {"a/x.json": sefaria("Book", [prose(1)], "Vilna"), "b/x.json": sefaria("Book", [prose(2)], "Rome")},
    )
    warehouse.ingest(texts / "a")
    warehouse.ingest(texts / "b")
    assert rows(warehouse, "select work, witness from documents order by 2") == [
        ("Book", "Rome"),
        ("Book", "Vilna"),
    ]


def test_labels_become_typed_columns_and_follow_the_metadata(small, texts):
    first = {
        "file": "first.txt",
        "Year": "980",
        "shelf": "007",
        "length": "long",
        'a"b': "x'); --",
        "sample": "s",
    }
    write(texts, {"metadata.csv": table([first, {"file": "second.txt", "Year": "1310.0"}])})
    assert small.ingest(texts).files["relabelled"] == 2
    query = 'select work, year, shelf, length, length_label, "a""b" from documents where year < 1000'
    assert rows(small, query) == [("first", 980, "007", 300, "long", "x'); --")]
    (texts / "metadata.csv").unlink()
    small.ingest(texts)
    assert "year" not in small.sql("from documents").columns


def test_doubtful_labels_are_named(small, texts, tmp_path):
    write(tmp_path, {"a.txt": prose(5), "b.txt": prose(6)})
    small.ingest(tmp_path / "a.txt", labels={"author": "Ibn Ezra", "year": "1167"})
    notes = " ".join(small.ingest(tmp_path / "b.txt", labels={"author": "ibn ezra", "year": "c. 1160"}).notes)
    assert "'Ibn Ezra' and 'ibn ezra'" in notes
    assert "'c. 1160' is no number" in notes


def test_a_dry_run_shows_the_split_and_writes_nothing(warehouse, texts):
    write(texts, {"book.txt": f"סימן א\n{prose(1)}\nסימן ב\n{prose(2)}"})
    report = warehouse.ingest(texts, dry_run=True, split="סימן", labels={"author": "Ran"})
    assert report.works.select("work", "labels", "documents").rows() == [("book", "author=Ran", 2)]
    assert not warehouse.folder.exists()


def test_a_correction_applies_to_texts_already_there(warehouse, texts):
    write(texts, {"book.txt": 'אמר זקש"ט כך'})
    warehouse.ingest(texts)
    with (warehouse.folder / "abbreviations.csv").open("a", encoding="utf-8") as file:
        file.write("זקש״ט,זקן שטר\n")
    assert rows(warehouse, "select word from words order by position, part") == [
        ("אמר",),
        ("זקן",),
        ("שטר",),
        ("כך",),
    ]


steps = st.lists(
    st.tuples(st.integers(0, 3), st.none() | st.lists(st.integers(0, 4), min_size=1, max_size=3)),
    min_size=3,
    max_size=6,
)


@settings(max_examples=4)
@given(steps)
def test_any_order_of_changes_ends_like_one_fresh_ingest(tmp_path_factory, steps):
    folder = tmp_path_factory.mktemp("order")
    texts, grown, fresh = folder / "texts", Warehouse(folder / "grown"), Warehouse(folder / "fresh")
    write(texts, {"base.txt": prose(99, 20)})
    grown.ingest(texts)
    for number, seeds in steps:
        path = texts / f"{number}.{'json' if number % 2 else 'txt'}"
        if seeds:
            sections = [prose(10 * number + seed, 20) + ' אע"פ' * seed for seed in seeds]
            write(texts, {path.name: sefaria(path.stem, sections) if number % 2 else " ".join(sections)})
            grown.ingest(path)
        elif path.exists():
            path.unlink()
            grown.remove(path.stem)
    assert not grown.ingest(texts).problems
    fresh.ingest(texts)
    for relation in ("documents", "tokens", "words", "stem_frequencies", "store.analyses"):
        assert rows(grown, f"from {relation} order by all") == rows(fresh, f"from {relation} order by all")


def test_a_move_adds_new_labels_to_the_old_but_metadata_can_still_blank_them(warehouse, texts):
    write(
        texts,
        {"a/x.txt": prose(1), "a/metadata.csv": "file,work,author\nx.txt,Book,Rashi\n", "b/y.txt": prose(2)},
    )
    warehouse.ingest(texts / "a")
    (texts / "a/x.txt").rename(texts / "b/x.txt")
    warehouse.ingest(texts / "b", labels={"genre": "law"})
    query = "select work, author, genre from documents where file like '%x.txt'"
    assert rows(warehouse, query) == [("Book", "Rashi", "law")]
    write(texts, {"b/metadata.csv": "file,work,author\nx.txt,Book,\n"})
    warehouse.ingest(texts / "b")
    assert rows(warehouse, query) == [("Book", None, "law")]


@pytest.mark.parametrize(
    ("renames", "left"),
    [
        ("second>third first>second", {"first": "second", "second": "third"}),
        ("first>x second>first x>second", {"first": "second", "second": "first"}),
        ("first>second", {"first": "second"}),
    ],
)
def test_a_rename_onto_a_known_name_is_still_a_move(small, texts, renames, left):
    before = ids(small)
    for old, new in (each.split(">") for each in renames.split()):
        (texts / f"{old}.txt").replace(texts / f"{new}.txt")
    assert not small.ingest(texts).problems
    assert dict(rows(small, "select work, parse_filename(file, true) from documents")) == left
    assert ids(small).items() <= before.items()


def test_of_two_copies_the_labelled_one_is_kept_and_neither_outlives_remove(warehouse, texts):
    write(
        texts,
        {
            "a - Copy.txt": prose(1),
            "a.txt": prose(1),
            "b.txt": prose(2),
            "metadata.csv": "file,author\na.txt,Ran\n",
        },
    )
    warehouse.ingest(texts)
    assert rows(warehouse, "select work, author from works order by 1") == [("a", "Ran"), ("b", None)]
    warehouse.remove("a")
    warehouse.ingest(texts)
    assert works(warehouse) == ["b"]
    warehouse.ingest(texts.rename(texts.with_name("moved")), restore=True)
    assert works(warehouse) == ["a", "b"]


def test_removing_a_file_does_not_keep_out_its_replacement(warehouse, texts):
    write(texts, {"zohar/old.txt": prose(1), "other/1.txt": prose(2)})
    warehouse.ingest(texts, folder_labels=["work"])
    warehouse.remove(str(texts / "zohar/old.txt"))
    write(texts, {"zohar/new.txt": prose(3)})
    warehouse.ingest(texts)
    assert rows(warehouse, "select parse_filename(file) from documents where work = 'zohar'") == [
        ("new.txt",)
    ]


def test_odd_columns_and_section_numbers_keep_their_values(small, texts):
    odd = {"^a.*$": "p", ".order": "q", "length": "r", "length_label": "s"}
    lines = [{"file": "first.txt", "siman": "1.1"} | odd, {"file": "second.txt", "siman": "1.10"}]
    write(texts, {"metadata.csv": table(lines)})
    assert not small.ingest(texts).problems
    assert rows(small, "select siman from documents order by work") == [("1.1",), ("1.10",)]
    assert set("pqrs") <= set(rows(small, "from documents where work = 'first'")[0])


def test_a_file_in_an_unmounted_folder_keeps_its_own_options(small, texts):
    small.ingest(texts / "first.txt", labels={"author": "Ran"})
    away = texts.rename(texts.with_name("away"))
    assert [each.address for each in rescan(small.database).problems] == [str(texts)]
    away.rename(texts)
    assert not rescan(small.database).problems
    assert rows(small, "select work, author from works order by work") == [("first", "Ran"), ("second", None)]


def test_files_that_were_ingested_one_at_a_time_share_one_reading_of_their_table(
    warehouse, texts, monkeypatch
):
    names = [f"{number}.txt" for number in range(4)]
    labels = [{"file": name, "author": f"author of {name}"} for name in [*names, "lost.txt"]]
    write(texts, {name: prose(name) for name in names} | {"metadata.csv": table(labels)})
    assert not warehouse.ingest(*(texts / name for name in names)).problems
    monkeypatch.setattr(listing, "read_metadata", reading := Mock(wraps=listing.read_metadata))
    report = warehouse.refresh()
    assert (reading.call_count, report.problems, report.corpus.files["unchanged"]) == (1, [], 4)
    assert rows(warehouse, "select author from works order by work") == [
        (f"author of {name}",) for name in names
    ]
