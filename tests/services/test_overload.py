import asyncio
from itertools import count

import pytest

from paragate.errors import TooManyRequestsError, UnavailableError
from paragate.services.live.advice import Advisor, Draft
from paragate.services.live.throttle import Throttle
from tests.support.office import honest


@pytest.fixture
def database_url(tmp_path):
    return f"sqlite:///{tmp_path / 'test.db'}"


class CountingModels:
    calls = 0

    async def deep_hints(self, call):
        self.calls += 1
        return [[] for _ in call.texts]


async def test_overload_sheds_deep_hints_then_quick_ones_and_never_a_submission(office):
    models, numbers = CountingModels(), count()
    advisor = Advisor(office.backend, models)
    typist, finisher = await office.admit("ann", "s1"), await office.admit("bob", "s2")
    ticket, prompt_id = advisor.ticket(typist.token), typist.session.deals[0].prompt_id

    def draft():
        return Draft(seq=1, prompt_id=prompt_id, texts=[f"Buy {next(numbers)} cartons of tea"])

    def flood(size):
        drafts = (advisor.quick(ticket, draft()) for _ in range(size))
        return asyncio.gather(*drafts, return_exceptions=True)

    quick = await advisor.quick(ticket, draft())
    assert await advisor.deep(ticket, draft(), quick) == quick

    busy = flood(100)
    await asyncio.sleep(0)
    assert await advisor.deep(ticket, draft(), quick) is None
    assert models.calls == 1
    assert all(isinstance(answer, list) for answer in await busy)

    overloaded = flood(700)
    assert (await office.send(finisher, honest)).receipt
    assert {type(answer) for answer in await overloaded} == {list, UnavailableError}


def test_a_throttle_allows_its_burst_and_counts_each_key_apart():
    throttle = Throttle("calls", burst=3.5, per_second=0.01)
    for _ in range(3):
        throttle.take("one")
    with pytest.raises(TooManyRequestsError, match="Try again in 50 s"):
        throttle.take("one")
    throttle.take("another")
