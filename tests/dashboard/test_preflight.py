from dataclasses import replace

import aiohttp
import pytest
from yarl import URL

from paragate.services.core.backend import open_backend
from paragate.services.insight.preflight import PING, preflight, try_address
from tests.support.fake_prolific import FakeProlific
from tests.support.internals import settings_with_prolific
from tests.support.office import Office
from tests.support.receiver import Receiver


@pytest.fixture
def prolific():
    with FakeProlific() as fake:
        yield fake


@pytest.fixture
async def office(tmp_path, prolific):
    async with open_backend(
        settings_with_prolific(prolific, database=f"sqlite:///{tmp_path}/a.db")
    ) as backend:
        office = Office(backend)
        await office.new_project(webhook_url=None)
        yield office


async def check(office, name):
    async with aiohttp.ClientSession() as http:
        found = await preflight(office.backend, office.project, http)
    return next(one for one in found.checks if one.name == name)


@pytest.mark.parametrize(
    ("address", "result"),
    [
        (None, "stops"),
        ("http://tasks.example.org", "stops"),
        ("https://localhost:8443", "stops"),
        ("https://192.168.1.4", "stops"),
        ("https://tasks.example.org", "untried"),
    ],
)
async def test_only_a_public_https_address_will_do(office, address, result):
    settings = office.backend.settings.model_copy(update={"public_url": address})
    # Without a client, nothing is called.
    found = await preflight(replace(office.backend, settings=settings), office.project, None)
    assert (found.checks[0].result, found.ready) == (result, False)


async def test_the_address_must_answer_as_a_ready_server():
    async with aiohttp.ClientSession() as http:
        with Receiver() as proxy:
            proxy.answers = [(200, {}), (502, {})]
            results = [(await try_address(URL(proxy.url), http))[0] for _ in range(2)]
    assert results == ["passes", "stops"]


async def test_the_webhook_must_accept_a_signed_ping(office):
    with Receiver() as receiver:
        await office.change(webhook_url=receiver.url)
        receiver.answers = [(500, {})]
        failed, passed = await check(office, "webhook"), await check(office, "webhook")
    assert (failed.result, "HTTP 500" in failed.message, passed.result) == ("stops", True, "passes")
    assert len(receiver.events(office.project.webhook_secret, PING)) == 2


async def test_a_study_must_wait_for_review(office, prolific):
    await office.change(prolific_study="study1", at_deadline="pay")
    assert "completion code is set" in (await check(office, "study")).message
    await office.change(completion_code="DONE")
    assert (await check(office, "study")).result == "passes"
    prolific.studies["study1"] = [{"action": "AUTOMATICALLY_APPROVE"}]
    assert "by itself" in (await check(office, "study")).message
    prolific.is_down = True
    assert "cannot be read" in (await check(office, "study")).message


@pytest.mark.parametrize("prompts", [[], ["駅までの道を教えてください"]])
async def test_no_prompts_or_prompts_in_another_language_stop_a_launch(office, prompts):
    await office.new_project(prompts, webhook_url=None)
    assert (await check(office, "prompts")).result == "stops"


async def test_the_completion_code_must_be_the_studys(office):
    await office.change(prolific_study="study1", at_deadline="pay", completion_code="D0NE")
    found = await check(office, "study")
    assert (found.result, found.message.endswith("The study has: DONE.")) == ("stops", True)
