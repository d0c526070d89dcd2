"""From a new project to a live task: try it, copy its link or snippet, run the preflight."""

import aiohttp
from aiohttp import web

from paragate.services.insight.preflight import preflight
from paragate.services.insight.prompt_views import PromptQuery, list_prompts
from paragate.services.payments.webhooks import Rotation, rotate_secret
from paragate.web.dashboard.option_form import platform_of
from paragate.web.dashboard.section import Done, Section
from paragate.web.dashboard.visit import Visit, api_link

section = Section("launch", "Launch", group="Run", role="admin")


@section.page()
async def launch(visit: Visit) -> web.Response:
    return await _show(visit, None)


@section.action("preflight", "admin")
async def run_preflight(visit: Visit) -> web.Response:
    return await _show(visit, visit.call.state.http)


@section.action("rotate-secret", "admin")
async def rotate(visit: Visit) -> Done:
    await rotate_secret(visit.backend, visit.project.id, visit.fields(Rotation), visit.call.actor)
    return Done(notice="The secret is replaced. Give your receiver the new one.")


async def _show(visit: Visit, http: aiohttp.ClientSession | None) -> web.Response:
    async with visit.backend.read() as tx:
        first = await list_prompts(tx, visit.project.id, PromptQuery(limit=1))
    return await visit.render(
        "launch.html",
        refresh=None,
        json=api_link(f"projects/{visit.project.id}/preflight"),
        preflight=await preflight(visit.backend, visit.project, http),
        probed=http is not None,
        platform=platform_of(visit.options),
        server=visit.call.url(""),
        example=next(iter(first.items), None),
    )
