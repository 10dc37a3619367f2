import pytest

from tests.verification import writers


@pytest.fixture(scope="session")
def generated(tmp_path_factory):
    books = writers.library()
    years = {work: 1200 + 25 * place for place, work in enumerate(books)}
    return writers.stock(tmp_path_factory.mktemp("generated"), books, died=years)


@pytest.fixture(scope="session")
def anonymous(generated):
    return generated.verify("anonymous")
