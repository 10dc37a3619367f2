import pytest

from tests.workbench.serving import client_of


@pytest.fixture
def pages():
    """A client of a warehouse's pages."""
    return client_of
