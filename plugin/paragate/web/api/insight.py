"""Calls that say how a project is doing."""

from paragate.services.core.fields import Id
from paragate.services.insight import overview, prompt_views, set_lists, what_if
from paragate.services.insight.overview import Overview, OverviewQuery
from paragate.services.insight.preflight import Preflight, preflight
from paragate.services.insight.prompt_views import PromptQuery, PromptView
from paragate.services.insight.set_lists import SetInContext, SetQuery
from paragate.services.insight.what_if import WhatIf, WhatIfQuery
from paragate.store.paging import Page
from paragate.store.tables import StoredSet
from paragate.web.call import Call
from paragate.web.routing import Routes

routes = Routes()

_PROJECT = "/api/v1/projects/{project_id}"


@routes.get(f"{_PROJECT}/overview", "read")
async def get_overview(call: Call, project_id: Id, query: OverviewQuery) -> Overview:
    """Progress, payments, quality over time and the labels that occur together.

    The counts follow the work by about a second.
    """
    async with call.backend.read() as tx:
        return await overview.overview_of(tx, await tx.project(project_id), query)


@routes.get(f"{_PROJECT}/prompts", "read")
async def list_prompts(call: Call, project_id: Id, query: PromptQuery) -> Page[PromptView]:
    """Prompts with their coverage and error rates."""
    async with call.backend.read() as tx:
        await tx.project(project_id)
        return await prompt_views.list_prompts(tx, project_id, query)


@routes.get(f"{_PROJECT}/prompts/{{prompt_id}}", "read")
async def get_prompt(call: Call, project_id: Id, prompt_id: Id) -> PromptView:
    """One prompt."""
    async with call.backend.read() as tx:
        return await prompt_views.prompt_detail(tx, project_id, prompt_id)


@routes.get(f"{_PROJECT}/prompts/{{prompt_id}}/sets", "read")
async def list_prompt_sets(
    call: Call, project_id: Id, prompt_id: Id, query: SetQuery
) -> Page[SetInContext]:
    """What workers wrote for a prompt, newest first."""
    async with call.backend.read() as tx:
        await prompt_views.prompt_detail(tx, project_id, prompt_id)
        return await set_lists.list_sets(tx, StoredSet.prompt_id == prompt_id, query)


@routes.get(f"{_PROJECT}/what-if", "read")
async def get_what_if(call: Call, project_id: Id, query: WhatIfQuery) -> WhatIf:
    """Who each strictness would hold, on today's evidence. Changes nothing."""
    async with call.backend.read() as tx:
        return await what_if.what_if(tx, await tx.project(project_id), query)


@routes.get(f"{_PROJECT}/preflight", "admin")
async def get_preflight(call: Call, project_id: Id) -> Preflight:
    """What would stop a launch, as far as can be told without calling anyone."""
    async with call.backend.read() as tx:
        project = await tx.project(project_id)
    return await preflight(call.backend, project, None)


@routes.post(f"{_PROJECT}/preflight", "admin")
async def run_preflight(call: Call, project_id: Id) -> Preflight:
    """Also call the public address and the platform, and send the webhook a `project.ping`."""
    async with call.backend.read() as tx:
        project = await tx.project(project_id)
    return await preflight(call.backend, project, call.state.http)
