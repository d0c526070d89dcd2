"""The web application on an Office: real routes and a real database, with no models or jobs."""

from contextlib import AsyncExitStack, asynccontextmanager

import aiohttp
from aiohttp.test_utils import TestServer

from paragate.services.core.backend import open_backend
from paragate.services.live.advice import Advisor
from paragate.services.projects.counting import recount_changed
from paragate.web.app import create_app
from paragate.web.state import State
from tests.support.loopback import LoopbackServer
from tests.support.office import Office, dropping, honest, unclear

KEY = "dashboard-admin-key-0123456789"
HOSTILE = '<img src=x onerror="alert(1)">'


class _Models:
    async def is_ready(self):
        return True


async def settle(office, **passed):
    await office.run_jobs(**passed)
    while await recount_changed(office.backend):
        pass


async def fill(office):
    """Paid, held, unverified and unassessed work, some of it with markup for text and id."""
    for n in range(3):
        await office.work("ann", f"ann-{n}", honest, sets=2)
        await office.work(f"dropper-{n}", f"held-{n}", dropping, sets=3)
    await office.work("vague", "vague-0", unclear, sets=3)
    await office.work(f"a/b{HOSTILE}", f"s{HOSTILE}", lambda _: [HOSTILE, "", "=1+1 🙂"])
    page = [{"text": f"Water the ferns {HOSTILE}", "slots": ["ferns"]}]
    await office.send(await office.claim("stranger", "claimed-0", prompts=page), honest)
    await settle(office)


@asynccontextmanager
async def serving(office, *, may_call=(), hints=False):
    """`may_call`: the mocks that the server is allowed to reach. Any other call fails the test."""
    refused = []

    async def only_mocks(request, send):
        if str(request.url.origin()) not in may_call:
            refused.append(request.url)
            raise aiohttp.ClientError("not one of the test's mocks")
        return await send(request)

    async with aiohttp.ClientSession(middlewares=[only_mocks]) as http:
        advisor = Advisor(office.backend, _Models()) if hints else None
        state = State(backend=office.backend, advisor=advisor, models=_Models(), http=http)
        async with TestServer(create_app(state)) as server:
            yield server
    assert not refused


class Site(LoopbackServer):
    """The same for synchronous tests, from a thread of its own."""

    def __init__(self, settings, **how):
        self._settings, self._how, self._stack = settings, how, AsyncExitStack()

    async def _start(self):
        self.office = Office(await self._stack.enter_async_context(open_backend(self._settings)))
        server = await self._stack.enter_async_context(serving(self.office, **self._how))
        self._runner = self
        self.url = str(server.make_url(""))

    async def cleanup(self):
        await self._stack.aclose()
