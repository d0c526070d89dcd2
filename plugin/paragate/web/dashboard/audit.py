"""Who did what, across the server."""

from aiohttp import web

from paragate.services.insight.record_views import AuditQuery, list_audit
from paragate.web.dashboard.section import Section
from paragate.web.dashboard.visit import Visit, api_link

section = Section("audit", "Audit trail", group="Server", needs_project=False)


@section.page()
async def audit(visit: Visit) -> web.Response:
    query = visit.query(AuditQuery, limit=25)
    async with visit.backend.read() as tx:
        page = await list_audit(tx, query)
    return await visit.render("audit.html", json=api_link("audit", query), query=query, page=page)
