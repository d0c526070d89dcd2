import pytest

from paragate.checks.languages import LANGUAGES


@pytest.fixture(scope="session")
def japanese_hints():
    return LANGUAGES["ja"].load_hints(None)


@pytest.fixture(scope="session")
def japanese_assessor():
    return LANGUAGES["ja"].load_assessor(None)
