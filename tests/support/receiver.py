"""A webhook receiver that checks signatures, as a payment system would."""

import asyncio

from aiohttp import web
from standardwebhooks.webhooks import Webhook

from tests.support.loopback import LoopbackServer


class Receiver(LoopbackServer):
    def __init__(self):
        self.requests = []
        self.answers = []  # (status, headers) for the next requests; after them, 204
        self.hangs = False

    async def handle(self, request):
        self.requests.append((dict(request.headers), await request.read()))
        for _ in range(600):
            if not self.hangs:
                break
            await asyncio.sleep(0.05)
        status, headers = self.answers.pop(0) if self.answers else (204, {})
        return web.Response(status=status, headers=headers)

    def events(self, secret, kind="submission.decided"):
        events = [Webhook(secret).verify(body, headers) for headers, body in self.requests]
        return [event for event in events if event["type"] == kind]

    def ids(self):
        return [headers["webhook-id"] for headers, _ in self.requests]
