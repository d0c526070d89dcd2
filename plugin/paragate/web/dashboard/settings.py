"""Changing a project."""

from aiohttp import web

from paragate.services.projects.projects import change_project
from paragate.web.dashboard.option_form import changes_between, options_from_form, platform_of
from paragate.web.dashboard.section import Done, Section
from paragate.web.dashboard.visit import Visit, api_link

section = Section("settings", "Settings", group="Run", role="admin")


@section.page()
async def settings(visit: Visit) -> web.Response:
    return await visit.render(
        "settings.html",
        refresh=None,
        json=api_link(f"projects/{visit.project.id}"),
        values=visit.options,
        platform=platform_of(visit.options),
    )


@section.action("save", "admin")
async def save(visit: Visit) -> Done:
    new = options_from_form(visit, visit.project.options)
    changes = changes_between(visit.options, new)
    if visit.project.webhook_gone_at and new.webhook_url:
        changes["webhook_url"] = str(new.webhook_url)  # naming it again revives it
    if not changes:
        return Done(notice="Nothing was changed.")
    await change_project(visit.backend, visit.project.id, changes, visit.call.actor)
    return Done(notice="Saved. Payments that are already decided stay as they are.")
