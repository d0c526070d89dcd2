"""The model process: assessment and deep hints, served to this node on loopback."""

import asyncio
import gc
import hmac
import socket
from collections.abc import Callable

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel

from paragate.checks.languages import DEFAULT, LANGUAGES
from paragate.checks.languages.language import Assesses, Learns
from paragate.checks.steps import Steps
from paragate.checks.turns import Turns
from paragate.jobs.rating import assess_and_rate
from paragate.logs import log_failure
from paragate.services.assessment.model_client import (
    AssessAnswer,
    AssessCall,
    HintsAnswer,
    HintsCall,
    ReadyAnswer,
)
from paragate.services.assessment.per_language import PerLanguage
from paragate.settings import Settings
from paragate_workers.work import WrittenSet


class _Host:
    def __init__(self, settings: Settings, secret: str) -> None:
        self._secret = secret
        self._assessors = PerLanguage(lambda one: one.load_assessor(settings.models_folder))
        self.loading = self._assessors.loading(DEFAULT.code)
        self._turns = Turns()

    @web.middleware
    async def guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        given = request.headers.get("Authorization", "")
        if not (given.isascii() and hmac.compare_digest(given, self._secret)):
            return web.Response(status=401)
        if not self.loading.done():
            return web.Response(status=503)
        try:
            return await handler(request)
        except Exception as error:
            log_failure("model_failed", error, call=request.path)
            return web.Response(status=500)

    async def ready(self, _request: web.Request) -> web.Response:
        return _respond(ReadyAnswer(ready=True))

    async def assess(self, request: web.Request) -> web.Response:
        call = AssessCall.model_validate_json(await request.read())
        assessor = await self._assessors.get(call.language)
        if call.correction and isinstance(assessor, Learns):
            assessor = assessor.taught(call.correction)
        work = assess_and_rate(call.sets, call.earlier, LANGUAGES[call.language], assessor)
        return _respond(AssessAnswer(assessments=await self._turns.run(work)))

    async def hints(self, request: web.Request) -> web.Response:
        call = HintsCall.model_validate_json(await request.read())
        # The first draft in a language starts its load. Waiting would hold up everyone's hints.
        if not (loading := self._assessors.loading(call.language)).done():
            return web.Response(status=503)
        return _respond(await self._turns.run(_deep_hints(call, loading.result())))


def _deep_hints(call: HintsCall, assessor: Assesses) -> Steps[HintsAnswer]:
    draft = WrittenSet(prompt=call.prompt, texts=tuple(call.texts))
    yield from assessor.read_ahead(assessor.pairs_to_read([draft]))
    return HintsAnswer(hints=assessor.deep_hints(call.prompt, call.texts))


def _respond(answer: BaseModel) -> web.Response:
    return web.json_response(text=answer.model_dump_json())


async def host_models(
    settings: Settings, listener: socket.socket, secret: str, ready: Callable[[], None]
) -> None:
    host = _Host(settings, secret)
    app = web.Application(middlewares=[host.guard], client_max_size=0)
    app.router.add_post("/ready", host.ready)
    app.router.add_post("/assess", host.assess)
    app.router.add_post("/hints", host.hints)
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True)
    await runner.setup()
    await web.SockSite(runner, listener).start()
    await host.loading
    gc.freeze()  # or each full collection would walk the dictionaries and libraries again
    ready()
    await asyncio.Event().wait()
