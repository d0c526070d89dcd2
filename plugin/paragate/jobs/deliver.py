"""The deliver job: send what is in the outbox until it is acknowledged."""

import asyncio

import aiohttp

from paragate.logs import log_failure
from paragate.platforms.attempt import Attempt
from paragate.platforms.prolific import Prolific
from paragate.platforms.webhook import send_webhook
from paragate.services.core.backend import Backend
from paragate.services.payments.events import RETURN_REQUESTED
from paragate.services.payments.outbox import Parcel, lease_deliveries, record_attempt
from paragate.services.projects.options import options_of

_WEBHOOKS_AT_ONCE = 16


class WebhookCourier:
    """Sends each project's webhooks apart, so that a receiver that hangs delays only its own."""

    def __init__(self, backend: Backend, http: aiohttp.ClientSession) -> None:
        self._backend, self._http = backend, http
        self._under_way: dict[asyncio.Task[None], str] = {}

    async def send_due(self) -> bool:
        busy = frozenset(self._under_way.values())
        parcels = await lease_deliveries(self._backend, "webhook", _WEBHOOKS_AT_ONCE, busy)
        for parcel in parcels:
            task = asyncio.create_task(self._send(parcel))
            self._under_way[task] = parcel.project.id
            task.add_done_callback(self._under_way.pop)
        if self._under_way:
            await asyncio.wait(list(self._under_way), timeout=0.2)
        return bool(parcels)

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
                    secret=parcel.project.webhook_secret,
                    message_id=delivery.message_id,
                    event=event,
                )
            await record_attempt(self._backend, delivery.id, attempt)
        except Exception as error:  # the lease ends, and it is sent again
            log_failure("delivery_failed", error)


async def send_next_to_prolific(backend: Backend, prolific: Prolific) -> bool:
    """One at a time: Prolific refuses concurrent payments."""
    for parcel in await lease_deliveries(backend, "prolific", 1):
        data = parcel.delivery.data
        reasons = [*data["reasons"], f"See the details, or appeal, at {data['status_url']}"]
        if parcel.delivery.type == RETURN_REQUESTED:
            attempt = await prolific.request_return(data["submission"], reasons)
        elif data["decision"] == "pay":
            attempt = await prolific.approve(data["submission"])
        else:
            attempt = await prolific.reject(data["submission"], reasons)
        await record_attempt(backend, parcel.delivery.id, attempt)
        return True
    return False
