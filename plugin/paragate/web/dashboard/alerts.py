"""What needs the requester's attention."""

from aiohttp import web

from paragate.services.core.alerts import dismiss_alert
from paragate.services.core.fields import RequesterInput, RowId
from paragate.services.insight.record_views import AlertQuery, list_alerts
from paragate.web.dashboard.section import Done, Section
from paragate.web.dashboard.visit import Visit, api_link

section = Section("alerts", "Alerts", group="Watch")


class Which(RequesterInput):
    alert: RowId


@section.page()
async def alerts(visit: Visit) -> web.Response:
    query = visit.query(AlertQuery, project=visit.project.id, limit=25)
    async with visit.backend.read() as tx:
        page = await list_alerts(tx, query)
    return await visit.render("alerts.html", json=api_link("alerts", query), query=query, page=page)


@section.action("dismiss", "review")
async def dismiss(visit: Visit) -> Done:
    await dismiss_alert(visit.backend, visit.fields(Which).alert, visit.call.actor)
    return Done(notice="Dismissed.")
