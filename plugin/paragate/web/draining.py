"""Lets the requests under way finish. Once aiohttp shuts down, it reads no more of any body."""

import asyncio
from contextlib import suppress

from aiohttp import web
from aiohttp.typedefs import Handler


class RequestsUnderWay:
    def __init__(self) -> None:
        self._count = 0

    @web.middleware
    async def count(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.headers.get("Upgrade", "").lower() == "websocket":  # a stream never finishes
            return await handler(request)
        self._count += 1
        try:
            return await handler(request)
        finally:
            self._count -= 1

    async def finish(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._count:
                    await asyncio.sleep(0.05)
