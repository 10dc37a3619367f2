import shutil

import pytest

from chat_db import Warehouse
from chat_db.demo import run


@pytest.fixture(scope="session")
def _generated(tmp_path_factory):
    return run.build(tmp_path_factory.mktemp("demo"))


@pytest.fixture
def generated(_generated, tmp_path):
    """A warehouse of its own with the demo's texts, and no study."""
    (tmp_path / "generated").mkdir()
    shutil.copy(_generated.database.path, tmp_path / "generated")
    return Warehouse(tmp_path / "generated")
