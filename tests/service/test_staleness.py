"""No result is silently out of date."""

import json
import os

import duckdb
import pytest

from chat_db.outputs import charts
from tests.service import corpus
from tests.service.corpus import QUICK, runs, states
from tests.support import Release, rows, write


def in_another_client(warehouse, query):
    with duckdb.connect(warehouse.database.path, read_only=True) as connection:
        return connection.execute(query).fetchall()


def stale(warehouse):
    return {name for (name,) in in_another_client(warehouse, "select study from studies where stale")}


def revise(warehouse, texts):
    write(texts, {"bet.txt": corpus.text("Avraham", "revised")})
    warehouse.ingest(texts)


@pytest.mark.usefixtures("blank_charts")
def test_the_view_agrees_with_status_after_every_kind_of_change(warehouse, texts, tmp_path):
    warehouse.sql("create table mine as select unnest(['alef', 'gimel']) as work")
    warehouse.unmask("alef", name="filtered", where="work in (from mine)", **QUICK)
    write(
        tmp_path,
        {"other.toml": '[[study]]\nname = "closed"\nkind = "unmask"\nwork = "gimel"\nsample_size = 50'},
    )
    for change, expected in [
        (lambda: None, set()),
        (lambda: revise(warehouse, texts), {"open"}),
        (lambda: warehouse.sql("insert into mine values ('dalet')"), {"open", "filtered"}),
        (
            lambda: warehouse.load_studies(tmp_path / "other.toml", replace=True),
            {"open", "filtered", "closed"},
        ),
        (warehouse.refresh, set()),
        (lambda: warehouse.remove("bet"), {"open", "closed"}),
        (lambda: warehouse.ingest(texts, restore=True), set()),
    ]:
        change()
        assert stale(warehouse) == expected
        assert {name for name, state in states(warehouse).items() if "stale" in state} == expected


def test_stale_results_are_marked_behind_ones_own_views_and_macros(warehouse, texts, tmp_path, cli):
    warehouse.sql("""
        create view "my curves" as select candidate, accuracy from unmasking_curves;
        create macro lowest() as table select 'x' as study, min(accuracy) from "my curves";
        create view best as from lowest();
        create view unrelated as select count(*) from works, distances
    """)
    assert warehouse.export("best", tmp_path / "before.csv").warnings == []
    revise(warehouse, texts)
    assert "'open' is stale" in warehouse.export("best", tmp_path / "best.csv").warnings[0]
    assert any(run["stale"] for run in json.loads((tmp_path / "best.csv.about.json").read_bytes())["runs"])
    assert warehouse.export("unrelated", tmp_path / "unrelated.csv").warnings == []
    assert "'open' is stale" in cli("sql", "from best").stderr
    assert "stale" in warehouse.result("open").notes[0] and "stale" not in warehouse.result("closed").notes[0]


def test_an_upgrade_outdates_exactly_the_studies_whose_method_or_model_it_changes(warehouse, tmp_path):
    before, release = warehouse.verify("alef", name="verdict"), Release(tmp_path)
    release.edit("chat_db/web/app.py", "Puts", "Sets")
    assert "stale" not in release.run(warehouse, "status")
    release.edit("chat_db/studies/verify/run.py", "MAX_WORKS = 100", "MAX_WORKS = 101")
    release.run(warehouse, "status")
    assert stale(warehouse) == {"verdict"}
    assert "Reran 'verdict'" in release.run(warehouse, "refresh")
    assert stale(warehouse) == set()
    assert runs(warehouse) == {"open": 1, "closed": 1, "verdict": 2}
    texts, method = warehouse.result("verdict").run["fingerprint"].split("-")
    assert texts in before.run["fingerprint"] and method not in before.run["fingerprint"]
    release.edit("chat_db/learners/winnow_training.py", "RATE = 0.05", "RATE = 0.1")
    release.run(warehouse, "sql", "select 1")
    assert stale(warehouse) == {"open", "closed", "verdict"}


def test_a_changed_tokeniser_or_reader_reaches_the_stored_texts(warehouse, texts, tmp_path):
    choice = "<choice><abbr>אמ'</abbr><expan>אמר</expan></choice>"
    tei = f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><p>{choice} רב+הונא שלום</p></body></text></TEI>'
    write(texts, {"kept.txt": "אמר רב+אשי שלום", "edited.txt": "אמר רב+פפא שלום", "gone.xml": tei})
    warehouse.ingest(texts)
    ids = rows(warehouse, "select document_id from documents order by all")
    (texts / "gone.xml").rename(tmp_path / "gone.xml")
    write(texts, {"edited.txt": "דבר אחר", "new.txt": "עוד דבר"})
    release = Release(tmp_path)
    release.edit("chat_db/hebrew/tokeniser.py", r"({_L})\*+({_L})", r"({_L})[*+]+({_L})")
    release.edit("chat_db/readers/formats.py", ".strip() for text", '.strip().removesuffix(" שלום") for text')
    query = "select string_agg(form, ' ' order by work, position) from tokens natural join documents where length < 9"

    assert "אמר רבפפא שלום אמ' רבהונא שלום אמר רבאשי\n" in release.run(warehouse, "sql", query)
    assert in_another_client(warehouse, "select document_id from documents order by all") == ids
    assert in_another_client(warehouse, "select form, word from expansions") == [("אמ'", "אמר")]
    assert stale(warehouse) == {"open"}
    (tmp_path / "gone.xml").rename(texts / "gone.xml")
    release.run(warehouse, "refresh")
    assert in_another_client(warehouse, query) == [("דבר אחר אמ' רבהונא אמר רבאשי עוד דבר",)]


def test_two_questions_never_share_a_default_name(warehouse, texts):
    corpus.add_work(texts, "alef!", "Hillel")
    warehouse.ingest(texts)
    questions = [("alef", ["bet"]), ("alef", ["gimel"]), ("alef!", ["bet"]), ("alef", ["gimel"])]
    names = [warehouse.unmask(work, against=against, **QUICK).name for work, against in questions]
    assert names == ["unmask-alef", "unmask-alef-2", "unmask-alef-3", "unmask-alef-2"]
    assert set(warehouse.result("unmask-alef")["unmasking_curves"]["candidate"]) == {"bet"}


@pytest.mark.parametrize("again", ["unmask", "refresh"])
def test_a_run_that_is_killed_while_it_draws_leaves_the_earlier_one_with_its_charts(
    warehouse, texts, monkeypatch, again
):
    def pictures():
        return {path.name: path.read_bytes() for path in (warehouse.folder / "charts").iterdir()}

    def run():
        return warehouse.refresh() if again == "refresh" else warehouse.unmask("alef", name="open", **QUICK)

    def killed(*_, **_options):
        raise KeyboardInterrupt

    warehouse.save_charts(warehouse.result("open"))
    before = pictures()
    revise(warehouse, texts)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(charts, "render", killed)
        run()
    assert (pictures(), runs(warehouse)["open"]) == (before, 1)
    run()
    assert pictures().keys() == before.keys() and pictures() != before


def test_refresh_redraws_charts_that_are_older_than_their_run(warehouse):
    write(warehouse.folder, {"charts/open.curves.svg": "old"})
    os.utime(warehouse.folder / "charts/open.curves.svg", (0, 0))
    warehouse.refresh()
    assert "<svg" in (warehouse.folder / "charts/open.curves.svg").read_text("utf-8")
