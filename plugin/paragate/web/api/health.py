"""Whether this node can serve, and how it is doing."""

from dataclasses import dataclass

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST
from sqlalchemy import select

from paragate.errors import UnavailableError
from paragate.services.live.metrics import exposition
from paragate.store.tables import Secret
from paragate.web.call import Call
from paragate.web.routing import Routes

routes = Routes()


@dataclass(frozen=True, kw_only=True)
class Health:
    status: str = "ready"


@routes.get("/healthz", "public")
async def get_health(call: Call) -> Health:
    """200 once hints, assessment and the database are all ready; 503 until then."""
    if not call.state.advisor.loading.done():
        raise UnavailableError("The hints are still loading.")
    if not await call.state.models.is_ready():
        raise UnavailableError("The assessment models are still loading.")
    async with call.backend.read() as tx:
        await tx.db.execute(select(Secret.name))
    return Health()


@routes.get("/metrics", "read")
async def get_metrics(call: Call) -> web.Response:
    """Prometheus metrics."""
    body = await exposition(call.backend)
    return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})
