import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from chat_db import Warehouse
from chat_db.digests import of_text
from chat_db.store import database
from tests.support import prose, write

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")
# Hypothesis also draws the constants of whichever of our modules a worker has loaded, which no seed fixes.
providers.is_local_module_file = lambda path: False

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora and lexical data. CI must have it; elsewhere its tests skip."""
    if not (SHARED / "corpora").is_dir():
        (pytest.fail if os.environ.get("CHAT_DB_TEST_ALL") else pytest.skip)("../shared is not there")
    return SHARED


@pytest.fixture(scope="session")
def _empty(tmp_path_factory):
    empty = Warehouse(tmp_path_factory.mktemp("empty"))
    empty.create()
    return empty.database.path


@pytest.fixture(autouse=True)
def _schema_built_once(_empty, monkeypatch, request):
    """A new warehouse starts as a copy of an empty one, except where the store itself is tested."""
    attach = database.attach

    def from_a_copy(path, read_only):
        if not read_only and not path.exists():
            shutil.copyfile(_empty, path)
        return attach(path, read_only=read_only)

    if request.path.parent.name != "store":
        monkeypatch.setattr(database, "attach", from_a_copy)


@pytest.fixture(autouse=True)
def _own_profile(monkeypatch, request, tmp_path_factory):
    """Keys and jobs stay out of the real one."""
    folder = tmp_path_factory.getbasetemp() / "profiles" / of_text(request.node.nodeid)
    monkeypatch.setenv("XDG_STATE_HOME", str(folder))


@pytest.fixture
def warehouse(tmp_path):
    return Warehouse(tmp_path / "warehouse")


@pytest.fixture
def texts(tmp_path):
    """An empty folder for a test's files."""
    (tmp_path / "texts").mkdir()
    return tmp_path / "texts"


@pytest.fixture
def small(warehouse, texts):
    """A warehouse with the works `first` and `second`."""
    write(texts, {"first.txt": prose(1), "second.txt": prose(2)})
    warehouse.ingest(texts)
    return warehouse
