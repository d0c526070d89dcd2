"""The model process: assessment and deep hints, served to this node on loopback."""

import asyncio
import hmac
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel

from paragate.checks.languages import DEFAULT, LANGUAGES
from paragate.checks.languages.language import Learns
from paragate.jobs.rating import with_ratings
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

Result = TypeVar("Result")


class _Host:
    def __init__(self, settings: Settings, secret: str) -> None:
        self._secret = secret
        self._assessors = PerLanguage(lambda one: one.load_assessor(settings.models_folder))
        self.loading = self._assessors.loading(DEFAULT.code)
        self._thread = ThreadPoolExecutor(max_workers=1)  # the models are not thread-safe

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
        results = (
            with_ratings(result, written, LANGUAGES[call.language], assessor)
            for result, written in zip(
                assessor.assess(call.sets, call.earlier), call.sets, strict=True
            )
        )
        # Step by step, so that deep hints get their turn during a long submission.
        assessments = [await self._run(lambda: next(results)) for _ in call.sets]
        return _respond(AssessAnswer(assessments=assessments))

    async def hints(self, request: web.Request) -> web.Response:
        call = HintsCall.model_validate_json(await request.read())
        # The first draft in a language starts its load. Waiting would hold up everyone's hints.
        if not (loading := self._assessors.loading(call.language)).done():
            return web.Response(status=503)
        assessor = loading.result()
        hints = await self._run(lambda: assessor.deep_hints(call.prompt, call.texts))
        return _respond(HintsAnswer(hints=hints))

    async def _run(self, work: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)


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
    ready()
    await asyncio.Event().wait()
