"""Stands between the browser and a real server, notes what passes, and fails on request."""

import asyncio
import json
from contextlib import suppress

from aiohttp import ClientSession, WSMsgType, web

from tests.support.loopback import LoopbackServer

_HOP_HEADERS = {"connection", "content-encoding", "content-length", "host", "transfer-encoding"}


def _passed_on(headers):
    return {name: value for name, value in headers.items() if name.lower() not in _HOP_HEADERS}


class Relay(LoopbackServer):
    """Faults touch only the API, so that pages and scripts still load.

    down: connections are cut. slow: nothing is answered until the fault ends. error: 500.
    no_websocket: the upgrade is refused. silent_websocket: it stays open and carries nothing.
    lost_answers: the server gets each request, and its answer is cut.
    """

    def __init__(self, upstream):
        self.upstream = upstream
        self.fault = None
        self.holding_hints = False
        self.deep_hints = None  # sent after each quick answer, in place of the models' own
        self.drafts = []  # (how it came, its texts)
        self.accepted = []  # submissions that the server took, with their receipts
        self.requests = []
        self.streams_opened = 0
        self._streams = set()
        self._client = None

    def fail(self, fault):
        self.fault = fault
        if fault not in (None, "silent_websocket"):
            self.cut_streams()

    def cut_streams(self):
        async def cut():
            for transport in self._streams:
                transport.abort()

        self.run(cut())

    def texts_under(self, receipt):
        taken = [one for one in self.accepted if one["receipt"] == receipt]
        return [written["texts"] for written in taken[0]["sets"]] if taken else None

    async def finish(self):
        if self._client:
            await self._client.close()

    async def handle(self, request):
        self._client = self._client or ClientSession()
        self.requests.append(request)
        body = await request.read()
        if request.path.startswith("/api/"):
            while self.fault == "slow":  # noqa: ASYNC110 (another thread sets it)
                await asyncio.sleep(0.02)
            if self.fault == "down":
                return self._cut(request)
            if self.fault == "error":
                return web.Response(status=500, headers={"Access-Control-Allow-Origin": "*"})
        if request.path.endswith("/stream"):
            refused = self.fault == "no_websocket"
            return web.Response(status=403) if refused else await self._stream(request)
        return await self._forward(request, body)

    def _cut(self, request):
        if request.transport:
            request.transport.abort()
        return web.Response()

    async def _forward(self, request, body):
        async with self._client.request(
            request.method,
            self.upstream + request.path_qs,
            data=body or None,
            headers=_passed_on(request.headers),
        ) as answer:
            content = await answer.read()
        if request.method == "POST":
            if request.path.endswith("/drafts"):
                self.drafts.append(("post", json.loads(body)["texts"]))
            if request.path.endswith("/submissions") and answer.ok:
                self.accepted.append(json.loads(body) | json.loads(content))
            if self.fault == "lost_answers":
                return self._cut(request)
        return web.Response(status=answer.status, body=content, headers=_passed_on(answer.headers))

    async def _stream(self, request):
        browser = web.WebSocketResponse()
        await browser.prepare(request)
        self._streams.add(request.transport)
        self.streams_opened += 1
        async with self._client.ws_connect(self.upstream + request.path) as server:
            answers = asyncio.create_task(self._pass_answers(server, browser))
            async for message in browser:
                if message.type == WSMsgType.TEXT and self.fault != "silent_websocket":
                    if texts := message.json().get("texts"):
                        self.drafts.append(("stream", texts))
                    await server.send_str(message.data)
            answers.cancel()
        return browser

    async def _pass_answers(self, server, browser):
        with suppress(ConnectionError):
            async for message in server:
                while self.holding_hints:  # noqa: ASYNC110 (another thread sets it)
                    await asyncio.sleep(0.02)
                answer = message.json()
                if not (self.deep_hints and answer.get("deep")):
                    await browser.send_json(answer)
                if self.deep_hints:
                    await browser.send_json(answer | {"hints": self.deep_hints, "deep": True})
            await browser.close()
