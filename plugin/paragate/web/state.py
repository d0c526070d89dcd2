"""What a web process holds for its handlers."""

import asyncio
from dataclasses import dataclass, field

import aiohttp
from aiohttp import web

from paragate import limits
from paragate.services.assessment.model_client import ModelClient
from paragate.services.core.backend import Backend
from paragate.services.live.advice import Advisor
from paragate.services.live.throttle import Throttle


@dataclass(frozen=True, kw_only=True)
class State:
    backend: Backend
    advisor: Advisor
    models: ModelClient
    http: aiohttp.ClientSession
    # Roomy enough for a lecture hall behind one address, all reloading.
    arrivals: Throttle = field(
        default_factory=lambda: Throttle(
            "new sessions from this address", burst=1_000, per_second=5
        )
    )
    large_bodies: asyncio.Semaphore = field(
        default_factory=lambda: asyncio.Semaphore(limits.LARGE_BODIES_AT_ONCE)
    )


STATE = web.AppKey("state", State)
