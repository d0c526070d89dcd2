"""Runs every job side by side. All their state is in the database, so any may die at any time."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import aiohttp

from paragate.jobs.assess import assess_next
from paragate.jobs.deliver import WebhookCourier, send_next_to_prolific
from paragate.logs import log_failure
from paragate.platforms.prolific import Prolific
from paragate.services.assessment.model_client import ModelClient
from paragate.services.core.backend import Backend
from paragate.services.intake.dealing import release_abandoned
from paragate.services.payments.deadlines import watch_deadlines
from paragate.services.payments.decisions import carry_out_due_proposals
from paragate.services.payments.reconcile import lease_study, reconcile
from paragate.services.payments.settle import settle_due
from paragate.services.projects.counting import recount_changed
from paragate.services.reputation.standing import rerate_fading

Step = Callable[[], Awaitable[bool]]  # true when it found work

_PAUSE_AFTER_FAILURE = 3.0
_SECONDS_TO_FINISH = 5.0


async def run_jobs(backend: Backend, models: ModelClient, stop: asyncio.Event) -> None:
    async with aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar()) as http:
        prolific = Prolific(http, backend.settings)
        courier = WebhookCourier(backend, http)
        # Each with the seconds that it rests when it finds nothing to do.
        jobs: dict[str, tuple[Step, float]] = {
            "assess": (partial(assess_next, backend, models), 0.2),
            "settle": (partial(settle_due, backend), 0.2),
            "grace": (partial(carry_out_due_proposals, backend), 1),
            "webhooks": (courier.send_due, 0.2),
            "prolific": (partial(send_next_to_prolific, backend, prolific), 1),
            "reconcile": (partial(_reconcile_next, backend, prolific), 2),
            "count": (partial(recount_changed, backend), 1),
            "abandon": (partial(release_abandoned, backend), 5),
            "deadlines": (partial(watch_deadlines, backend), 60),
            "fade": (partial(rerate_fading, backend), 600),
        }
        running = asyncio.gather(*(_repeat(name, *job, stop) for name, job in jobs.items()))
        await stop.wait()
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(running, courier.finish()), _SECONDS_TO_FINISH)


async def _reconcile_next(backend: Backend, prolific: Prolific) -> bool:
    if project := await lease_study(backend):
        await reconcile(backend, prolific, project)
    return project is not None


async def _repeat(name: str, step: Step, rest: float, stop: asyncio.Event) -> None:
    while not stop.is_set():
        try:
            pause = 0.0 if await step() else rest
        except Exception as error:
            log_failure("job_failed", error, job=name)
            pause = _PAUSE_AFTER_FAILURE
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), pause)
