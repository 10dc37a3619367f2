import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora and lexical data. CI must have it; elsewhere its tests skip."""
    if not (SHARED / "corpora").is_dir():
        (pytest.fail if os.environ.get("CHAT_DB_TEST_ALL") else pytest.skip)("../shared is not there")
    return SHARED
