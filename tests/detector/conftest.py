import pytest

from paragate.checks.assessor import Assessor
from paragate_workers.work import Prompt, WrittenSet


@pytest.fixture(scope="session")
def assessor():
    return Assessor.load()


@pytest.fixture(scope="session")
def assess(assessor):
    def one_set(prompt, *texts, slots=(), **facts):
        written = WrittenSet(prompt=Prompt(text=prompt, slots=slots), texts=texts, **facts)
        [result] = assessor.assess([written])
        return result

    return one_set
