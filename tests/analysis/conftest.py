import pytest

from paragate.checks.assessor import Assessor
from paragate.corpus.analysis.analyst import Analyst


@pytest.fixture(scope="session")
def assessor():
    return Assessor.load()


@pytest.fixture(scope="session")
def rate(assessor):
    analyst = Analyst(assessor.read)
    return lambda source, text: analyst.rate([(source, text)])[0]
