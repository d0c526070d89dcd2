"""Trying another strictness before saving it."""

from aiohttp import web

from paragate.services.core.fields import RequesterInput
from paragate.services.insight.what_if import WhatIfQuery, what_if
from paragate.services.projects.projects import change_project
from paragate.web.dashboard.section import Done, Section
from paragate.web.dashboard.visit import Visit, api_link
from paragate_workers.policy import Strictness

section = Section("what-if", "What if", group="Run")


class Choice(RequesterInput):
    strictness: Strictness


class TriedQuery(WhatIfQuery):
    strictness: Strictness


@section.page()
async def try_strictness(visit: Visit) -> web.Response:
    query = visit.query(TriedQuery, strictness=visit.options.strictness)
    async with visit.backend.read() as tx:
        found = await what_if(tx, visit.project, query)
    json = api_link(f"projects/{visit.project.id}/what-if", query, without=["strictness"])
    return await visit.render("what_if.html", refresh=60, json=json, query=query, found=found)


@section.action("save", "admin")
async def save(visit: Visit) -> Done:
    changes = visit.fields(Choice).model_dump()
    await change_project(visit.backend, visit.project.id, changes, visit.call.actor)
    return Done(notice="Saved. It applies to pending and future work.")
