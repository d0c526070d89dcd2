"""Every submission, verified or not."""

from aiohttp import web

from paragate.errors import NotFoundError
from paragate.services.core.fields import RequesterInput, RowId
from paragate.services.insight.record_views import AuditQuery, list_audit
from paragate.services.insight.submission_views import SubmissionQuery, list_submissions
from paragate.web.dashboard.cases import load_case
from paragate.web.dashboard.section import Section
from paragate.web.dashboard.visit import Visit, api_link

section = Section("submissions", "Submissions", group="Watch")


class OneQuery(RequesterInput):
    id: RowId


@section.page()
async def submissions(visit: Visit) -> web.Response:
    query = visit.query(SubmissionQuery, project=visit.project.id, limit=25)
    async with visit.backend.read() as tx:
        page = await list_submissions(tx, query)
    json = api_link("submissions", query)
    return await visit.render("submissions.html", json=json, query=query, page=page)


@section.page("one")
async def submission(visit: Visit) -> web.Response:
    wanted = visit.query(OneQuery).id
    async with visit.backend.read() as tx:
        if not (case := await load_case(tx, visit.project, submission_id=wanted)):
            raise NotFoundError(f"This project has no submission with the id {wanted}.")
        history = await list_audit(tx, AuditQuery(submission_id=wanted, limit=20))
    json = api_link(f"submissions/{wanted}")
    return await visit.render("submission.html", json=json, case=case, history=history)
