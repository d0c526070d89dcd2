"""The dashboard's first page: workers, decisions and alerts."""

from aiohttp import web

from paragate.services.record_views import AlertQuery, list_alerts
from paragate.services.submission_views import SubmissionQuery, list_submissions
from paragate.services.worker_views import WorkerQuery, list_workers
from paragate.web.call import Call
from paragate.web.dashboard.access import csrf_token, signed_in, with_cookie
from paragate.web.pages import render

routes = web.RouteTableDef()


@routes.get("/dashboard")
@signed_in("read")
async def overview(call: Call) -> web.Response:
    async with call.backend.read() as tx:
        page = render(
            "overview.html",
            csrf=csrf_token(call),
            alerts=await list_alerts(tx, AlertQuery()),
            workers=await list_workers(tx, WorkerQuery()),
            submissions=await list_submissions(tx, SubmissionQuery()),
        )
    assert call.requester
    return with_cookie(call, call.requester, page) if "ticket" in call.request.query else page
