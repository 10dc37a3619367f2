import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from chat_db import Warehouse
from chat_db.cli.commands import app
from chat_db.outputs import charts
from tests.service import corpus
from tests.workbench.serving import client_of


@pytest.fixture(scope="session")
def _built(tmp_path_factory):
    """Four works and two studies: `open` reads every work, `closed` only gimel and dalet."""
    base = tmp_path_factory.mktemp("service")
    texts = base / "live" / "texts"
    texts.mkdir(parents=True)
    for work, author in corpus.WORKS.items():
        corpus.add_work(texts, work, author)
    warehouse = Warehouse(base / "live" / "warehouse")
    warehouse.ingest(texts)
    warehouse.unmask("alef", name="open", seed=7, **corpus.QUICK)
    warehouse.unmask("gimel", name="closed", against=["dalet"], **corpus.QUICK)
    shutil.copytree(base / "live", base / "pristine")
    return base


@pytest.fixture
def warehouse(_built):
    """That warehouse as it was built. It is put back in the same place, as it knows its files by their paths."""
    shutil.rmtree(_built / "live")
    shutil.copytree(_built / "pristine", _built / "live", ignore=shutil.ignore_patterns("chat.duckdb"))
    database = Path("warehouse", "chat.duckdb")  # it is only ever replaced, so a link is as good as a copy
    (_built / "live" / database).hardlink_to(_built / "pristine" / database)
    return Warehouse(_built / "live" / "warehouse")


@pytest.fixture
def texts(warehouse):
    return warehouse.folder.parent / "texts"


@pytest.fixture
def blank_charts(monkeypatch):
    """Spares a test that looks at no chart the time of drawing them."""
    monkeypatch.setattr(charts, "render", lambda chart, *formats, **_: [b""] * len(formats))


@pytest.fixture
def cli(warehouse):
    """Runs a command in this process."""
    return lambda *arguments: CliRunner().invoke(
        app, ["-w", str(warehouse.folder), *map(str, arguments)], catch_exceptions=False
    )


@pytest.fixture
def client(warehouse):
    return client_of(warehouse)
