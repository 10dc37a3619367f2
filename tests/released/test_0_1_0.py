"""A warehouse of release 0.1.0, whose files are gone, opens whole; and what that release's docs show still runs."""

import lzma
import re
import shlex
import shutil
import tarfile
from pathlib import Path

import duckdb
import pytest
from typer.testing import CliRunner

from chat_db import Warehouse
from chat_db.cli.commands import app
from chat_db.outputs import charts
from tests.support import prose, write

HERE = Path(__file__).parent
with tarfile.open(HERE / "docs-0.1.0.tar.xz") as archive:
    PAGES = {each.name: archive.extractfile(each).read().decode() for each in archive if each.isfile()}
DOCS = "\n".join(PAGES.values())
# The changelog names what is redefined, and what follows the corrected stems and affixes.
REDEFINED = {"function_word_frequencies", "studies", "affix_frequencies", "stem_frequencies"}
ANALYSES = {"tokens", "words", "stems", "affix_languages", "aramaic_share"}
ANALYSED = {"stem", "prefix", "suffix", "kind", "hebrew", "aramaic", "aramaic_share"}


def blocks(language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", DOCS)


def unpacked(folder):
    folder.mkdir()
    (folder / "chat.duckdb").write_bytes(lzma.decompress((HERE / "format-1.duckdb.xz").read_bytes()))
    return Warehouse(folder)


@pytest.fixture(scope="module")
def _opened(tmp_path_factory):
    warehouse = unpacked(tmp_path_factory.mktemp("released") / "warehouse")
    warehouse.sql("select 1")
    return warehouse


@pytest.fixture
def opened(_opened, tmp_path, monkeypatch):
    """As ./warehouse, beside the files that the docs name."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CHAT_DB_WAREHOUSE", raising=False)
    monkeypatch.setattr(charts, "render", lambda chart, *formats, **_: [b""] * len(formats))
    write(tmp_path, {"responsa/more.txt": prose(1), "studies.toml": blocks("toml")[0]})
    return Warehouse(shutil.copytree(_opened.folder, tmp_path / "warehouse"))


def test_a_scholars_table_keeps_a_name_that_results_have_since_been_given(tmp_path):
    warehouse = unpacked(tmp_path / "warehouse")
    with duckdb.connect(warehouse.database.path) as connection:
        connection.execute("create table parallels as select 7 as mine")
    assert warehouse.sql("from parallels").rows() == [(7,)]
    warehouse.sql("alter table parallels rename to my_parallels")
    warehouse.sql("insert into my_parallels values (8)")
    assert "other_work" in warehouse.sql("from parallels").columns


def test_every_row_and_column_is_as_it_was(_opened, tmp_path):
    with (
        duckdb.connect(unpacked(tmp_path / "untouched").database.path, read_only=True) as old,
        _opened.database.read() as new,
    ):
        tables = old.sql(
            "from information_schema.tables where table_schema in ('main', 'history')"
        ).fetchall()
        names = {f"{schema}.{name}" for _, schema, name, *_ in tables if name not in REDEFINED}
        assert {"main.notes", "main.likely", "main.noted", "history.verdicts"} < names
        for name in names:
            changed = ANALYSED if name.startswith("main.") and name[5:] in ANALYSES else set()
            columns = ", ".join(
                f'"{each}"' for each in old.sql(f"from {name}").columns if each not in changed
            )
            query = f"select count(*), sum(hash(row({columns}))) from {name}"
            assert new.sql(query).fetchall() == old.sql(query).fetchall(), name
        assert new.sql("select percent(0.5), count(*) from runs where not is_latest").fetchall() == [(50, 1)]


def test_its_studies_are_shown_as_stale_and_run_again_from_the_stored_texts(opened):
    names = opened.studies()["study"].to_list()
    assert len(names) == 6 and opened.sql("select bool_and(stale) from studies").item()
    assert len(opened.report().warnings) == 6
    assert opened.result("unmask-meyuchasot", run_id=1).study.seed == 1
    report = opened.refresh()
    assert report.studies["outcome"].to_list() == ["rerun"] * 6
    assert [problem for problem in report.problems if "missing" not in problem] == []
    assert opened.unmask("Meyuchasot").name == "unmask-meyuchasot"
    assert opened.studies().select("study", "state").rows() == [(name, "current") for name in names]


def test_its_queries_and_relations(opened):
    assert len(blocks("sql")) == 18
    for query in [*blocks("sql"), *re.findall(r"`(select \* from .+?)`", DOCS)]:
        opened.sql(query)
    values = {
        "n": 2,
        "size": 500,
        "passages": "null",
        "family": "'words'",
        "label": "'author'",
        "term": "'לא'",
    }
    relations = re.findall(r"(?s)### `(\w+)(\(.*?\))?`\n(.*?)(?=\n##|$)", PAGES["docs/schema.md"])
    assert len(relations) > 40
    for name, signature, section in relations:
        call = re.sub(
            r"(?<=[( ])(?<!:= )\w+(?=[,)])", lambda found: str(values.get(found[0], "'Rashba'")), signature
        )
        columns = re.findall(r"(?m)^\| `(\w+)` \| (\S+)", section)
        described = opened.sql(f"describe from {name}{call}").select("column_name", "column_type").rows()
        assert [(column, kind.lower()) for column, kind in described if column in dict(columns)] == columns


def test_its_python(opened):
    names = {}
    for code in sorted(blocks("python"), key=lambda code: "ingest(" not in code):
        exec(code, names)
    assert Path("results.xlsx").exists() and len(names["result"]["unmasking_curves"]) == 20
    for method in re.findall(r"`(\w+)`", re.search(r"The other commands are (.*)", DOCS)[1]):
        assert callable(getattr(opened, method))


def test_its_commands(opened):
    """Those that need the network, a library or a terminal are only parsed: other tests run them."""
    stand_ins = {
        "PATH...": "responsa",
        "FILE": "studies.toml",
        "NAME...": "compare",
        "Teshuvot haRashba Meyuchas LehaRamban": "Meyuchasot",
    }
    lines = re.findall(r"(?m)^    chat-db (.*?)(?:   +# .*)?$", DOCS.replace("\\\n", ""))
    assert len(lines) == 49
    for line in sorted(dict.fromkeys(lines), key=lambda line: "remove" in line):
        arguments = [
            stand_ins.get(each, each)
            for each in shlex.split(re.sub(r" \[.*\](\.\.\.)?| < query.sql", "", line))
        ]
        if {"fetch", "serve", "train", "training", "mine.json"} & set(arguments):
            arguments.append("--help")
        arguments += ["--force"] * bool({"export", "report", "save"} & set(arguments))
        done = CliRunner().invoke(app, arguments, input="from works", catch_exceptions=False)
        assert done.exit_code == (arguments[0] == "refresh"), (
            line,
            done.output,
        )  # it names the missing files
