"""Calls on appeals, alerts, deliveries and the audit trail."""

from dataclasses import dataclass

from paragate.services.core import alerts
from paragate.services.core.fields import Id, RowId
from paragate.services.insight import record_views as views
from paragate.services.payments import outbox
from paragate.services.review import appeals
from paragate.services.review.appeals import Resolution
from paragate.store.paging import Page
from paragate.web.call import Call
from paragate.web.routing import Routes

routes = Routes()


@dataclass(frozen=True, kw_only=True)
class Done:
    done: bool = True


@routes.get("/api/v1/appeals", "read")
async def list_appeals(call: Call, query: views.AppealQuery) -> Page[views.AppealView]:
    """Workers' appeals, newest first."""
    async with call.backend.read() as tx:
        return await views.list_appeals(tx, query)


@routes.post("/api/v1/appeals/{appeal_id}", "review")
async def resolve_appeal(call: Call, appeal_id: RowId, body: Resolution) -> Done:
    """Uphold or deny an appeal.

    Upholding pays the work, also after a rejection, and repairs the reputation. Like any review it
    waits out the grace period, as do other holds that it releases.
    """
    await appeals.resolve_appeal(call.backend, appeal_id, body, call.actor)
    return Done()


@routes.get("/api/v1/alerts", "read")
async def list_alerts(call: Call, query: views.AlertQuery) -> Page[views.AlertView]:
    """What needs attention, newest first."""
    async with call.backend.read() as tx:
        return await views.list_alerts(tx, query)


@routes.post("/api/v1/alerts/{alert_id}/dismiss", "review")
async def dismiss_alert(call: Call, alert_id: RowId) -> Done:
    """Dismiss an alert."""
    await alerts.dismiss_alert(call.backend, alert_id, call.actor)
    return Done()


@routes.get("/api/v1/deliveries", "read")
async def list_deliveries(call: Call, query: views.DeliveryQuery) -> Page[views.DeliveryView]:
    """The delivery log: every event with its attempts, newest first."""
    async with call.backend.read() as tx:
        return await views.list_deliveries(tx, query, for_admin=call.is_admin)


@routes.post("/api/v1/deliveries/{message_id}/redeliver", "admin")
async def redeliver(call: Call, message_id: Id) -> Done:
    """Send an event again, under the same webhook-id."""
    await outbox.redeliver(call.backend, message_id, call.actor)
    return Done()


@routes.get("/api/v1/audit", "read")
async def list_audit(call: Call, query: views.AuditQuery) -> Page[views.AuditView]:
    """Who did what, newest first."""
    async with call.backend.read() as tx:
        return await views.list_audit(tx, query)
