"""One web process."""

import asyncio
import gc
import logging
import socket
from collections.abc import Callable

import aiohttp
from aiohttp import web

from paragate.services.backend import open_backend
from paragate.services.live.advice import Advisor
from paragate.services.model_client import ModelAddress, ModelClient
from paragate.settings import Settings
from paragate.web.app import create_app
from paragate.web.state import State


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
        runner = web.AppRunner(create_app(state), access_log=None, shutdown_timeout=5)
        await runner.setup()
        try:
            await web.SockSite(runner, listener, backlog=1024).start()
            await advisor.loading
            gc.freeze()  # the collector would walk the dictionaries again and again, between drafts
            ready()
            await stop.wait()
        finally:
            await runner.cleanup()
