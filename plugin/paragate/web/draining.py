"""Lets the requests under way finish. Once aiohttp shuts down, it reads no more of any body."""

import asyncio
from contextlib import suppress

from aiohttp import web
from aiohttp.typedefs import Handler


class RequestsUnderWay:
    def __init__(self) -> None:
        self._count = 0
        self._idle = asyncio.Event()
        self._idle.set()

    @web.middleware
    async def count(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.headers.get("Upgrade", "").lower() == "websocket":  # a stream never finishes
            return await handler(request)
        self._count += 1
        self._idle.clear()
        try:
            return await handler(request)
        finally:
            self._count -= 1
            if not self._count:
                self._idle.set()

    async def finish(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._idle.wait(), seconds)
