"""A project at a glance."""

from aiohttp import web

from paragate.services.insight.overview import OverviewQuery, overview_of
from paragate.services.insight.record_views import AlertQuery, list_alerts
from paragate.services.insight.submission_views import SubmissionQuery, list_submissions
from paragate.services.projects.projects import reset_breaker
from paragate.web.dashboard.section import Done, Section
from paragate.web.dashboard.visit import Visit, api_link

section = Section("", "Overview", group="Watch")


@section.page()
async def overview(visit: Visit) -> web.Response:
    query, project = visit.query(OverviewQuery), visit.project
    async with visit.backend.read() as tx:
        found = await overview_of(tx, project, query)
        alerts = await list_alerts(tx, AlertQuery(project=project.id, limit=1))
        latest = await list_submissions(tx, SubmissionQuery(project=project.id, limit=6))
    return await visit.render(
        "overview.html",
        json=api_link(f"projects/{project.id}/overview", query),
        overview=found,
        alerts=alerts,
        latest=latest,
    )


@section.action("reset-breaker", "admin")
async def resume_holds(visit: Visit) -> Done:
    await reset_breaker(visit.backend, visit.project.id, visit.call.actor)
    return Done(notice="Automatic holds have resumed.")
