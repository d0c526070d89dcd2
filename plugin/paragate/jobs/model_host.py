"""The model process: assessment and deep hints, served to this node on loopback."""

import asyncio
import gc
import hmac
import socket
from collections.abc import Callable
from contextlib import suppress

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel

from paragate.checks.intents.learnt import Intents
from paragate.checks.intents.verdicts import with_hint
from paragate.checks.languages import DEFAULT, LANGUAGES
from paragate.checks.languages.language import Assesses, Learns
from paragate.checks.steps import Steps
from paragate.checks.turns import Turns
from paragate.errors import UnavailableError
from paragate.jobs.known_intents import KnownIntents
from paragate.jobs.rating import assess_and_rate
from paragate.logs import log_failure
from paragate.services.assessment.model_client import (
    AssessAnswer,
    AssessCall,
    FitAnswer,
    FitCall,
    HintsAnswer,
    HintsCall,
    ReadyAnswer,
)
from paragate.services.assessment.per_language import PerLanguage
from paragate.settings import Settings
from paragate_workers.work import WrittenSet

# Seconds to wait while a project's intents are learnt. Only a large one's take longer.
_HINTS_PATIENCE, _FITS_PATIENCE = 1, 5


class _Host:
    def __init__(self, settings: Settings, secret: str) -> None:
        self._secret = secret
        self._assessors = PerLanguage(lambda one: one.load_assessor(settings.models_folder))
        self.loading = self._assessors.loading(DEFAULT.code)
        self._turns = Turns()
        self.intents = KnownIntents(settings, self._turns)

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
        intents = None
        if call.prompt.accept == "intent":
            with suppress(UnavailableError):
                intents = await self.intents.of(call.project_id, patience=_HINTS_PATIENCE)
        return _respond(await self._turns.run(_deep_hints(call, loading.result(), intents)))

    async def fits(self, request: web.Request) -> web.Response:
        call = FitCall.model_validate_json(await request.read())
        try:
            intents = await self.intents.of(
                call.project_id, patience=_FITS_PATIENCE, version=call.version
            )
        except UnavailableError:
            return web.Response(status=503)
        return _respond(FitAnswer(fits=await self._turns.run(intents.fits(call.sets))))


def _deep_hints(call: HintsCall, assessor: Assesses, intents: Intents | None) -> Steps[HintsAnswer]:
    draft = WrittenSet(prompt=call.prompt, texts=tuple(call.texts))
    yield from assessor.read_ahead(assessor.pairs_to_read([draft]))
    hints = assessor.deep_hints(call.prompt, call.texts)
    if intents:
        (fits,) = yield from intents.fits([draft])
        hints = [with_hint(*both) for both in zip(hints, fits, strict=True)]
    return HintsAnswer(hints=hints)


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
    app.router.add_post("/fits", host.fits)
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True)
    await runner.setup()
    await web.SockSite(runner, listener).start()
    await host.loading
    gc.freeze()  # or each full collection would walk the dictionaries and libraries again
    ready()
    try:
        await asyncio.Event().wait()
    finally:
        await host.intents.close()
