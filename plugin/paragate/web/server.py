"""One web process."""

import asyncio
import gc
import logging
import socket
from collections.abc import Callable

import aiohttp
from aiohttp import web

from paragate.services.assessment.model_client import ModelAddress, ModelClient
from paragate.services.core.backend import open_backend
from paragate.services.live.advice import Advisor
from paragate.settings import Settings
from paragate.web.app import create_app
from paragate.web.draining import RequestsUnderWay
from paragate.web.state import State

_SECONDS_TO_FINISH = 20


async def serve_web(
    settings: Settings,
    listener: socket.socket,
    address: ModelAddress,
    ready: Callable[[], None],
    stop: asyncio.Event,
) -> None:
    # aiohttp would log the bytes of a request that it cannot parse, tokens included.
    logging.getLogger("aiohttp.server").disabled = True
    async with (
        open_backend(settings) as backend,
        ModelClient(address) as models,
        aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar()) as http,
    ):
        advisor = Advisor(backend, models)
        state = State(backend=backend, advisor=advisor, models=models, http=http)
        app, under_way = create_app(state), RequestsUnderWay()
        app.middlewares.append(under_way.count)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
        await runner.setup()
        try:
            site = web.SockSite(runner, listener, backlog=1024)
            await site.start()
            await advisor.loading
            gc.freeze()  # the collector would walk the dictionaries again and again, between drafts
            ready()
            await stop.wait()
            await site.stop()
            await under_way.finish(_SECONDS_TO_FINISH)
        finally:
            await runner.cleanup()
