import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from chat_db import ChatDbError, Warehouse
from chat_db.outputs import movement
from chat_db.service import journal
from chat_db.studies.unmask import run as unmask
from tests.service import corpus
from tests.service.corpus import add_work, identity, runs, states


def outcomes(report):
    return dict(report.studies.select("study", "outcome").iter_rows())


@pytest.mark.usefixtures("blank_charts")
def test_a_new_work_reruns_only_the_study_that_reads_it(warehouse, texts):
    add_work(texts, "he", "Hillel")
    assert warehouse.status().waiting == ["1 file new: he.txt"]
    report = warehouse.refresh()
    assert outcomes(report) == {"open": "rerun", "closed": "unchanged"}
    assert runs(warehouse) == {"open": 2, "closed": 1}
    assert any("mean accuracy for he is new" in line for line in report.changes)
    assert warehouse.status().waiting == []


def test_an_edit_is_reported_with_its_figures_and_replaces_the_charts(warehouse, texts):
    def accuracy():
        return warehouse.result("closed")["metrics"].filter(metric="mean_accuracy")["value"].item()

    before = accuracy()
    chart = warehouse.folder / "charts" / "closed.curves.svg"
    chart.parent.mkdir()
    for old in (chart, chart.with_name("closed.gone.png"), chart.with_name("closed-too.curves.svg")):
        old.write_text("old")
    (texts / "dalet.txt").write_text(corpus.text("Gershom", "another"), encoding="utf-8")
    moved = warehouse.refresh().studies.filter(study="closed")["moved"].item().to_list()
    assert f"The mean accuracy for dalet fell from {before:.3f} to {accuracy():.3f}." in moved
    assert "<svg" in chart.read_text()
    assert sorted(path.name for path in chart.parent.glob("closed*")) == [
        "closed-too.curves.svg",
        "closed.curves.png",
        "closed.curves.svg",
    ]


def test_an_ingest_or_a_correction_makes_exactly_its_readers_stale(warehouse, texts):
    (texts / "bet.txt").write_text(corpus.text("Avraham", "revised"), encoding="utf-8")
    warehouse.ingest(texts)
    assert states(warehouse) == {"open": "stale", "closed": "current"}
    with (warehouse.folder / "content_words.csv").open("a", encoding="utf-8") as file:
        file.write("לכן,yes\n")
    assert warehouse.status().waiting == ["The corrections or word lists have changed."]
    assert warehouse.studies()["state"].to_list() == ["stale", "stale"]


@pytest.mark.parametrize("command", ["refresh", "status"])
def test_with_nothing_changed_nothing_is_written_and_no_learner_loaded(warehouse, command):
    warehouse.refresh()  # it notes the times of the fixture's copies
    before = identity(warehouse)
    done = corpus.run(warehouse, command, python=["-X", "importtime"])
    lines = done.stderr.splitlines()
    loaded = {line.split("|")[-1].strip() for line in lines}
    assert done.returncode == 0
    assert all(line.startswith("import time:") for line in lines)
    assert "duckdb" in loaded
    assert not loaded & {"sklearn", "matplotlib", "scipy", "flask"}
    assert identity(warehouse) == before
    assert done.stdout == "" if command == "refresh" else "4 works, 3 named authors" in done.stdout


def test_a_missing_file_and_an_unmounted_folder_delete_nothing(warehouse, texts, cli):
    (texts / "bet.txt").unlink()
    assert "1 file missing or moved: bet.txt" in warehouse.status().waiting
    done = cli("refresh")
    assert done.exit_code == 1
    assert "bet.txt: It is missing" in done.stderr
    shutil.rmtree(texts)
    assert f"{texts}: It is missing" in cli("refresh").stderr
    assert f"{texts}: It is missing" in cli("status").stdout
    assert len(warehouse.sql("from works")) == 4
    assert runs(warehouse) == {"open": 1, "closed": 1}


@pytest.mark.usefixtures("blank_charts")
def test_a_failing_study_keeps_its_result_stops_no_other_and_grows_nothing(warehouse, texts, cli):
    good, original = warehouse.result("closed"), (texts / "dalet.txt").read_bytes()
    (texts / "dalet.txt").write_text(corpus.text("David", 1, words=60), encoding="utf-8")
    done = cli("refresh")
    assert done.exit_code == 1
    assert "Study 'closed' failed: 'dalet' is too short" in done.stderr
    assert "Reran 'open'" in done.stdout
    assert states(warehouse) == {"open": "current", "closed": "failed, stale"}
    assert "too short" in cli("status").stdout
    assert warehouse.sql("select stale, finding from studies where study = 'closed'").row(0) == (
        True,
        good.finding,
    )

    before = identity(warehouse)
    assert [cli("refresh", "--quiet").exit_code for _ in range(2)] == [1, 1]
    assert identity(warehouse) == before
    assert len(journal.read(warehouse.folder)) == 2

    (texts / "dalet.txt").write_bytes(original)
    assert outcomes(warehouse.refresh())["closed"] == "unchanged"
    assert warehouse.sql("select count(*) from studies where stale").item() == 0


def test_a_study_that_cannot_be_fingerprinted_has_failed(warehouse):
    warehouse.sql("create table mine as select unnest(['alef', 'gimel']) as work")
    warehouse.unmask("alef", name="filtered", where="work in (from mine)", **corpus.QUICK)
    warehouse.sql("drop table mine")
    assert states(warehouse)["filtered"] == "failed, stale"
    assert outcomes(warehouse.refresh()) == {"closed": "unchanged", "filtered": "failed", "open": "unchanged"}
    assert "mine" in warehouse.sql("select error from studies where stale").item()


@pytest.mark.parametrize("fault", ["crash", "unstorable"])
def test_a_fault_in_a_study_itself_stops_no_other(warehouse, monkeypatch, fault):
    real = unmask.run

    def faulty(study, texts, findings):
        real(study, texts, findings)
        if study.against and fault == "crash":
            raise ZeroDivisionError("no samples")
        if study.against:
            findings.measure(None, None, 1)

    monkeypatch.setattr(unmask, "run", faulty)
    monkeypatch.setattr("chat_db.outputs.charts.pictures", lambda *_: 1 / 0)
    report = warehouse.refresh(everything=True)
    assert outcomes(report) == {"closed": "failed", "open": "rerun"}
    assert runs(warehouse) == {"closed": 1, "open": 2}
    assert ("no samples" if fault == "crash" else "NOT NULL") in report.problems[0]
    assert "The charts of 'open' could not be saved" in report.problems[-1]


def test_a_bad_correction_stops_the_refresh_and_is_remembered(warehouse):
    (warehouse.folder / "stems.csv").write_text("nonsense\n1,2,3\n")
    with pytest.raises(ChatDbError, match=r"stems\.csv"):
        warehouse.refresh()
    assert "stems.csv" in journal.read(warehouse.folder)[0].problems[0]
    assert "stems.csv" in warehouse.status().problems[0]


@pytest.mark.usefixtures("blank_charts")
def test_two_refreshes_at_once_run_a_study_once(warehouse, texts):
    add_work(texts, "he", "Hillel")
    with ThreadPoolExecutor(2) as pool:  # each has its own handle on the lock file, as two processes would
        both = list(pool.map(lambda _: Warehouse(warehouse.folder).refresh(), range(2)))
    assert sorted(outcomes(each)["open"] for each in both) == ["rerun", "unchanged"]
    assert [each.problems for each in both] == [[], []]
    assert runs(warehouse) == {"open": 2, "closed": 1}


def test_flipped_verdicts_and_attributions_come_before_shifted_figures(warehouse):
    with warehouse.database.write() as connection:
        for run, verdict, probability, answer in [(11, "undecided", 0.5, "A"), (12, "same", 0.95, "B")]:
            connection.execute(f"""
                insert into history.verdicts (
                    run_id, questioned, candidate, probability, verdict,
                    questioned_words, candidate_words, impostors, shared_text
                ) values ({run}, 'x', 'y', {probability}, '{verdict}', 1, 1, 1, 0);
                insert into history.attributions (run_id, model, questioned, candidate, share, samples, answer)
                values ({run}, 'm', 'x', 'A', 0.5, 9, '{answer}'), ({run}, 'm', 'x', 'B', 0.5, 9, '{answer}');
                insert into history.metrics (run_id, metric, value)
                values ({run}, 'samples', {run}), ({run}, 'accuracy', 0.8 + {run} / 1000);
            """)
        old, new = (movement.outcome(connection, run) for run in (11, 12))
    assert movement.between(old, new) == [
        "Verdict on x and y flipped from 'undecided' to 'same'.",
        "Attribution of x flipped from 'A' to 'B'.",
        "The probability for x and y rose from 0.500 to 0.950.",
    ]
    assert movement.between(new, new)[0].startswith("No verdict or attribution flipped")
