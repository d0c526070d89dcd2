import pytest

from paragate.checks.quick.hints import QuickHints
from paragate_workers.work import Prompt


@pytest.fixture(scope="session")
def quick():
    return QuickHints.load()


@pytest.fixture
def hints_on(quick):
    """The hints on one text, of one kind if that is named."""

    def hints_on(text, kind=None, prompt="Book a table for dinner in Ashgrove", slots=()):
        [hints] = quick.hints(Prompt(text=prompt, slots=tuple(slots)), [text])
        return [hint for hint in hints if kind in (None, hint.kind)]

    return hints_on
