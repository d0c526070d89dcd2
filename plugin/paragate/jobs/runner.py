"""Runs every job side by side. All their state is in the database, so any may die at any time."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from paragate.jobs.assess import AssessJob
from paragate.jobs.deliver import (
    WebhookCourier,
    delivery_client,
    send_to_platform,
)
from paragate.logs import log_failure
from paragate.platforms.registry import PLATFORMS
from paragate.services.assessment.model_client import ModelClient
from paragate.services.core.backend import Backend
from paragate.services.intake.dealing import release_abandoned
from paragate.services.intents.refitting import refit_next
from paragate.services.payments.deadlines import watch_deadlines
from paragate.services.payments.grace import carry_out_due
from paragate.services.payments.reconcile import reconcile_next
from paragate.services.payments.settle import settle_due
from paragate.services.projects.counting import recount_changed
from paragate.services.reputation.standing import rerate_fading, rerate_requested

Step = Callable[[], Awaitable[bool]]  # true when it found work

_PAUSE_AFTER_FAILURE = 3.0
_SECONDS_TO_FINISH = 5.0


async def run_jobs(backend: Backend, models: ModelClient, stop: asyncio.Event) -> None:
    async with delivery_client() as http:
        assessor, courier = AssessJob(backend, models), WebhookCourier(backend, http)
        # Each with the seconds that it rests when it finds nothing to do.
        jobs: dict[str, tuple[Step, float]] = {
            "assess": (assessor.step, 0.2),
            "settle": (partial(settle_due, backend, ("settling", "reopened")), 0.2),
            "resume": (partial(settle_due, backend, ("unconfirmed", "paused")), 2),
            "grace": (partial(carry_out_due, backend), 1),
            "webhooks": (courier.send_due, 0.2),
            **{
                name: (partial(send_to_platform, backend, http, platform), 1)
                for name, platform in PLATFORMS.items()
            },
            "reconcile": (partial(reconcile_next, backend, http), 2),
            "rerate": (partial(rerate_requested, backend), 1),
            "count": (partial(recount_changed, backend), 1),
            "refit": (partial(refit_next, backend, models), 1),
            "abandon": (partial(release_abandoned, backend), 5),
            "deadlines": (partial(watch_deadlines, backend), 60),
            "fade": (partial(rerate_fading, backend), 600),
        }
        running = asyncio.gather(*(_repeat(name, *job, stop) for name, job in jobs.items()))
        await stop.wait()
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_FINISH):
                await running
                await asyncio.gather(assessor.finish(), courier.finish())


async def _repeat(name: str, step: Step, rest: float, stop: asyncio.Event) -> None:
    while not stop.is_set():
        try:
            pause = 0.0 if await step() else rest
        except Exception as error:
            log_failure("job_failed", error, job=name)
            pause = _PAUSE_AFTER_FAILURE
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), pause)
