import re
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from typer.testing import CliRunner

from chat_db import Warehouse
from chat_db.cli import app
from chat_db.outputs import charts
from chat_db.web.app import create_app
from chat_db.web.site import Site
from tests.service import corpus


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
    monkeypatch.setattr(charts, "render", lambda chart, *formats: [b""] * len(formats))


@pytest.fixture
def cli(warehouse):
    """Runs a command in this process."""
    return lambda *arguments: CliRunner().invoke(
        app, ["-w", str(warehouse.folder), *map(str, arguments)], catch_exceptions=False
    )


@pytest.fixture
def client(warehouse):
    return create_app(
        Site(Warehouse(warehouse.folder, read_only=True), warehouse.schedule("never"), warehouse.console())
    ).test_client()


@pytest.fixture
def serve(warehouse):
    """Starts the real service on a free port, and returns its address."""
    with ExitStack() as stack:

        def start(*options):
            command = corpus.command(warehouse, "serve", "--port", 0, *options)
            process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8"))
            stack.callback(stop, process)
            return re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]

        def stop(process):
            process.terminate()
            assert process.wait(60) == 0

        yield start
