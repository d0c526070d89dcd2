"""The deliver jobs: send what is in the outbox until it is acknowledged."""

import asyncio
from collections import Counter

import aiohttp

from paragate.logs import log_failure
from paragate.platforms.attempt import Attempt
from paragate.platforms.protocol import Platform
from paragate.platforms.webhook import send_webhook
from paragate.services.core.backend import Backend
from paragate.services.payments.events import WEBHOOK
from paragate.services.payments.instructions import instruction_for
from paragate.services.payments.outbox import (
    Parcel,
    lease_deliveries,
    projects_with_due,
    record_attempt,
)
from paragate.services.payments.webhooks import secrets_of
from paragate.services.projects.options import options_of

_WEBHOOKS_AT_ONCE = 16  # for each project


def delivery_client() -> aiohttp.ClientSession:
    """With no limit on all connections together, which receivers that hang would use up."""
    connector = aiohttp.TCPConnector(limit=0)
    return aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar())


class WebhookCourier:
    """Sends each project's webhooks apart, so that a receiver that hangs delays only its own."""

    def __init__(self, backend: Backend, http: aiohttp.ClientSession) -> None:
        self._backend, self._http = backend, http
        self._under_way: dict[asyncio.Task[None], str] = {}

    async def send_due(self) -> bool:
        busy, started = Counter(self._under_way.values()), []
        for project_id in await projects_with_due(self._backend, WEBHOOK):
            if room := _WEBHOOKS_AT_ONCE - busy[project_id]:
                for parcel in await lease_deliveries(self._backend, WEBHOOK, project_id, room):
                    started.append(task := asyncio.create_task(self._send(parcel)))
                    self._under_way[task] = project_id
                    task.add_done_callback(self._under_way.pop)
        if started:
            await asyncio.wait(started, timeout=0.2)
        return bool(started)

    async def finish(self) -> None:
        await asyncio.gather(*self._under_way)

    async def _send(self, parcel: Parcel) -> None:
        delivery = parcel.delivery
        event = {
            "type": delivery.type,
            "timestamp": delivery.created_at.isoformat(),
            "data": delivery.data,
        }
        try:
            attempt = Attempt(result="refused", detail="The project has no webhook address now.")
            if url := options_of(parcel.project).webhook_url:
                attempt = await send_webhook(
                    self._http,
                    url=str(url),
                    secrets=secrets_of(parcel.project, self._backend.clock()),
                    message_id=delivery.message_id,
                    event=event,
                )
            await record_attempt(self._backend, delivery, attempt)
        except Exception as error:  # the lease ends, and it is sent again
            log_failure("delivery_failed", error)


async def send_to_platform(
    backend: Backend, http: aiohttp.ClientSession, platform: type[Platform]
) -> bool:
    """One for each project in turn, and one at a time: platforms refuse concurrent payments."""
    sent = False
    for project_id in await projects_with_due(backend, platform.name):
        for parcel in await lease_deliveries(backend, platform.name, project_id, 1):
            sent = True
            try:
                if instruction := await instruction_for(backend, parcel.delivery):
                    study = platform(http, options_of(parcel.project).study or "")
                    attempt = await study.deliver(instruction)
                    await record_attempt(backend, parcel.delivery, attempt)
                    if attempt.result == "throttled":
                        return False
            except Exception as error:  # the lease ends, and it is sent again
                log_failure("delivery_failed", error)
    return sent
