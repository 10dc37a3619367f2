import pytest

from chat_db import Warehouse
from chat_db.web.app import create_app
from chat_db.web.site import Site


@pytest.fixture
def pages():
    """A client of a warehouse's pages."""
    return lambda warehouse: create_app(
        Site(Warehouse(warehouse.folder, read_only=True), warehouse.schedule("never"), warehouse.console())
    ).test_client()
