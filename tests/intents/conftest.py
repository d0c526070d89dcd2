import pytest

from paragate.checks.intents.vectors import Vectors


@pytest.fixture(scope="session")
def vectors():
    return Vectors()
