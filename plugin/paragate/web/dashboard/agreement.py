"""What reviewing has shown: what slips through, and who agrees with whom."""

from aiohttp import web

from paragate.services.insight.agreement import QUESTIONS, agreements
from paragate.services.insight.paid_sample import slip_estimate
from paragate.web.dashboard.section import Section
from paragate.web.dashboard.visit import Visit, api_link

section = Section("agreement", "Agreement", group="Watch")


@section.page()
async def agreement(visit: Visit) -> web.Response:
    async with visit.backend.read() as tx:
        pairs = await agreements(tx, visit.project.id)
        estimate = await slip_estimate(tx, visit.project)
    return await visit.render(
        "agreement.html",
        json=api_link(f"projects/{visit.project.id}/agreement"),
        pairs=pairs,
        questions=QUESTIONS,
        estimate=estimate,
    )
