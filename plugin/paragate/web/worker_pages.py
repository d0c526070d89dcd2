"""What a worker's browser loads: the widget, the hosted task and the status page."""

from pathlib import Path

from aiohttp import web

from paragate.services.core.fields import Statement, WorkerInput
from paragate.services.review.appeals import file_appeal, read_case
from paragate.web.call import Call
from paragate.web.pages import redirect, render
from paragate.web.routing import Routes

routes = Routes()

STATIC = Path(__file__).parent.parent / "static"


class AppealForm(WorkerInput):
    message: Statement


@routes.get("/widget.js", "public")
async def get_widget(call: Call) -> web.StreamResponse:
    """The widget's script."""
    return web.FileResponse(STATIC / "widget.js", headers={"Cache-Control": "max-age=300"})


@routes.get("/task", "public")
async def get_session_task(call: Call) -> web.StreamResponse:
    """The hosted task page, for a session's `task_url`."""
    headers = {
        "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'",
        "Referrer-Policy": "strict-origin",
        "Cache-Control": "no-cache",
    }
    return web.FileResponse(STATIC / "task.html", headers=headers)


@routes.get("/task/{public_key}", "public")
async def get_project_task(call: Call, public_key: str) -> web.StreamResponse:
    """The hosted task page, for platforms that add the worker's ids to a link."""
    return await get_session_task(call)


@routes.get("/status/{token}", "public")
async def get_status(call: Call, token: str) -> web.Response:
    """A worker's status page: the decision, its reasons and the appeal."""
    return render("status.html", case=await read_case(call.backend, token))


@routes.post("/status/{token}", "public")
async def post_appeal(call: Call, token: str) -> web.Response:
    """Appeal, with the form field `message`."""
    form = {name: text.replace("\r\n", "\n") for name, text in (await call.form()).items()}
    await file_appeal(call.backend, token, AppealForm.model_validate(form).message)
    return redirect(call.request.raw_path)
