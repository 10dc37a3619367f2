import json
from importlib.resources import files

import pytest

from chat_db import ChatDbError
from chat_db.service import study_files
from chat_db.studies import KINDS, study_class
from chat_db.studies.core import runs as stored_runs
from tests.service import corpus
from tests.service.corpus import identity, runs, states

GOOD = """[[study]]
name = 'שו"ת'
kind = "unmask"
work = "alef"
sample-size = 50
"""


@pytest.mark.usefixtures("blank_charts")
def test_a_colleague_repeats_a_study_to_the_digit(warehouse, tmp_path, cli):
    file, before = tmp_path / "studies.toml", warehouse.result("open")
    assert cli("studies", "save", file, "open").exit_code == 0
    assert "Removed 'open' and its 1 run." in cli("studies", "remove", "open").stdout
    assert warehouse.load_studies(file).rows() == [("open", "unmask", "added", "same as recorded")]
    assert "not run" in cli("studies", "list").stdout
    warehouse.refresh()
    again = warehouse.result("open")
    assert again.study == before.study
    assert again["unmasking_curves"].equals(before["unmasking_curves"])
    unchanged = identity(warehouse)
    assert warehouse.load_studies(file)["action"].item() == "already saved"
    assert identity(warehouse) == unchanged


def test_every_kind_survives_the_file(warehouse, tmp_path):
    calibration = next(
        each
        for each in files("chat_db.studies.authorship").joinpath("data").iterdir()
        if "calibration" in each.name
    )
    options = {
        "unmask": {"work": "alef", "where": "author <> 'א\"ב'\n or true"},
        "classify": {"label": "author", "features": ["stems"]},
        "triangulate": {"works": ["alef", "bet", "gimel"]},
        "seams": {"work": "alef", "author": ["Avraham"]},
        "parallels": {"work": "alef", "against": ["bet"], "source": ["gimel"]},
        "collate": {"work": "alef@..3", "fragment": ["T-S 12"]},
        "trend": {"query": 'אע"פ ~3 כת*', "by": "year", "step": 100},
        "verify": {"work": "alef", "calibration": json.loads(calibration.read_text())},
    }
    studies = {kind: study_class(kind).parse(options.get(kind, {})) for kind in KINDS}
    with warehouse.database.write() as connection:
        for kind, study in studies.items():
            stored_runs.save_study(connection, kind, study)
    warehouse.save_studies(tmp_path / "all.toml", *KINDS)
    assert {each.name: each.study for each in study_files.read(tmp_path / "all.toml")} == studies


def test_other_texts_and_other_options_are_pointed_out(warehouse, texts, tmp_path):
    file = tmp_path / "studies.toml"
    warehouse.save_studies(file)
    with pytest.raises(ChatDbError, match="exists"):
        warehouse.save_studies(file)
    file.write_text(file.read_text().replace("seed = 7", "seed = 8"))
    with pytest.raises(ChatDbError, match="--replace"):
        warehouse.load_studies(file)
    assert warehouse.load_studies(file, replace=True)["action"].to_list() == ["already saved", "replaced"]
    assert states(warehouse) == {"closed": "current", "open": "stale"}
    corpus.add_work(texts, "he", "Hillel")
    warehouse.ingest(texts)
    assert warehouse.load_studies(file)["inputs"].to_list() == [
        "same as recorded",
        "differ from those recorded",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1255"])
def test_a_file_is_read_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "s.toml").write_bytes(GOOD.replace("\n", "\r\n").encode(encoding))
    (entry,) = study_files.read(tmp_path / "s.toml")
    assert (entry.name, entry.study.work, entry.study.sample_size) == ('שו"ת', "alef", 50)


SECOND = '[[study]]\nname = "b"\nkind = "unmask"\n'


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        (SECOND + 'work = "שו"ת"', "line 9.*single quotes"),
        (SECOND + "work = “alef”", "curled"),
        (SECOND, r"Study 2 \('b'\): Option 'work'"),
        (SECOND + 'work = "alef"\nround = 3', "Did you mean 'rounds'"),
        (SECOND + 'work = "alef"\nSeed = 1\nseed = 2', "twice"),
        (SECOND + 'work = "alef"\n[study.recorded]\nrounds = 3', "above the line"),
        (SECOND + 'work = "alef"\n[study.recorded]\nround = 3', "above the line"),
        (SECOND + 'work = "alef"\nagainst = ["gimmel"]', "Did you mean 'gimel'"),
        (SECOND + 'work = "alef"\nwhere = "autor = 1"', "Did you mean 'author'"),
        (SECOND.replace("unmask", "unmasc"), "Did you mean 'unmask'"),
        ('[[study]]\nkind = "scribes"', "needs a name"),
        ('[[study]]\nname = "b"', "needs a kind"),
        ("[[studies]]", "'studies' belongs to no study"),
        (GOOD, "Two studies are named"),
    ],
)
def test_a_bad_file_changes_nothing_and_names_the_cause(warehouse, tmp_path, rest, cause):
    (tmp_path / "s.toml").write_text(GOOD + rest, encoding="utf-8")
    before = identity(warehouse)
    with pytest.raises(ChatDbError, match=rf"s\.toml.*{cause}"):
        warehouse.load_studies(tmp_path / "s.toml")
    assert identity(warehouse) == before


def test_a_colleagues_filter_reads_no_file(warehouse, tmp_path):
    (tmp_path / "private.csv").write_text("work\nalef\n")
    where = f"work in (from read_csv('{tmp_path / 'private.csv'}'))"
    (tmp_path / "s.toml").write_text(f'{GOOD}where = """{where}"""', encoding="utf-8")
    with pytest.raises(ChatDbError, match="disabled"):
        warehouse.load_studies(tmp_path / "s.toml")


def test_removing_takes_runs_and_charts_and_is_all_or_nothing(warehouse):
    charts = warehouse.folder / "charts"
    charts.mkdir()
    for name in ("open", "closed"):
        (charts / f"{name}.curves.png").touch()
    with pytest.raises(ChatDbError, match="Did you mean 'closed'"):
        warehouse.remove_studies("open", "close")
    assert runs(warehouse) == {"open": 1, "closed": 1}
    warehouse.remove_studies("open")
    assert states(warehouse) == {"closed": "current"}
    assert warehouse.sql("select distinct questioned from history.unmasking_curves").item() == "gimel"
    assert [path.name for path in charts.iterdir()] == ["closed.curves.png"]
