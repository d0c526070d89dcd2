"""The delivery log."""

from aiohttp import web

from paragate.services.core.fields import Id, RequesterInput
from paragate.services.insight.record_views import DeliveryQuery, list_deliveries
from paragate.services.payments.outbox import redeliver
from paragate.services.payments.webhooks import resume_webhook
from paragate.web.dashboard.section import Done, Section
from paragate.web.dashboard.visit import Visit, api_link

section = Section("deliveries", "Deliveries", group="Run")


class Which(RequesterInput):
    message: Id


@section.page()
async def deliveries(visit: Visit) -> web.Response:
    query = visit.query(DeliveryQuery, project=visit.project.id, limit=25)
    async with visit.backend.read() as tx:
        page = await list_deliveries(tx, query)
    json = api_link("deliveries", query)
    return await visit.render("deliveries.html", json=json, query=query, page=page)


@section.action("redeliver", "admin")
async def send_again(visit: Visit) -> Done:
    await redeliver(visit.backend, visit.fields(Which).message, visit.call.actor)
    return Done(notice="It is being sent again, under the same id.")


@section.action("resume", "admin")
async def resume(visit: Visit) -> Done:
    await resume_webhook(visit.backend, visit.project.id, visit.call.actor)
    return Done(notice="Resumed. The events that waited are being sent.")
