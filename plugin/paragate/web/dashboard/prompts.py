"""A project's prompts: how they fare, adding more, and confirming those that pages named."""

from aiohttp import web

from paragate.corpus.cells import CellError
from paragate.corpus.prompt_files import prompt_of
from paragate.errors import InvalidInputError
from paragate.services.core.fields import Id, NewPrompt, RequesterInput
from paragate.services.insight.prompt_views import PromptQuery, list_prompts, prompt_detail
from paragate.services.insight.set_lists import SetQuery, list_sets
from paragate.services.projects.projects import add_project_prompts
from paragate.store.tables import StoredSet
from paragate.web.dashboard.formats import counted
from paragate.web.dashboard.prompt_form import describe_prompts, given_prompts
from paragate.web.dashboard.section import Done, Section
from paragate.web.dashboard.visit import Visit, api_link

section = Section("prompts", "Prompts", group="Watch")


class OneQuery(SetQuery):
    id: Id


class Which(RequesterInput):
    prompt: Id


@section.page()
async def prompts(visit: Visit) -> web.Response:
    query, project_id = visit.query(PromptQuery, limit=25), visit.project.id
    async with visit.backend.read() as tx:
        page = await list_prompts(tx, project_id, query)
    json = api_link(f"projects/{project_id}/prompts", query)
    return await visit.render("prompts.html", json=json, query=query, page=page)


@section.page("one")
async def prompt(visit: Visit) -> web.Response:
    query, project_id = visit.query(OneQuery), visit.project.id
    async with visit.backend.read() as tx:
        found = await prompt_detail(tx, project_id, query.id)
        page = await list_sets(tx, StoredSet.prompt_id == found.id, query)
    json = api_link(f"projects/{project_id}/prompts/{found.id}/sets", query, without=["id"])
    return await visit.render("prompt.html", json=json, query=query, prompt=found, page=page)


@section.action("add", "admin")
async def add(visit: Visit) -> Done:
    if not (given := await given_prompts(visit)):
        raise InvalidInputError("Paste some prompts, or choose a file.")
    ids = await add_project_prompts(visit.backend, visit.project.id, given, visit.call.actor)
    return Done(notice=f"Saved {describe_prompts(ids)}.")


@section.action("slots", "admin")
async def set_slots(visit: Visit) -> Done:
    async with visit.backend.read() as tx:
        found = await prompt_detail(tx, visit.project.id, visit.fields(Which).prompt)
    try:
        slots = prompt_of(found.text, visit.form.get("slots", "")).slots
    except CellError as error:
        raise InvalidInputError(f"Not saved: {error}.") from None
    changed = NewPrompt(text=found.text, slots=list(slots))
    await add_project_prompts(visit.backend, visit.project.id, [changed], visit.call.actor)
    return Done(notice="Saved. New sessions get these slots.")


@section.action("intent", "admin")
async def set_intent(visit: Visit) -> Done:
    async with visit.backend.read() as tx:
        found = await prompt_detail(tx, visit.project.id, visit.fields(Which).prompt)
    changed = NewPrompt(text=found.text, intent=visit.form.get("intent", "").strip() or None)
    await add_project_prompts(visit.backend, visit.project.id, [changed], visit.call.actor)
    return Done(notice="Saved. Its paraphrases move with it.")


@section.action("confirm", "admin")
async def confirm(visit: Visit) -> Done:
    ids = [name.removeprefix("pick-") for name in visit.form if name.startswith("pick-")]
    if not ids:
        raise InvalidInputError("Select the prompts that are yours.")
    async with visit.backend.read() as tx:
        found = [await prompt_detail(tx, visit.project.id, Which(prompt=one).prompt) for one in ids]
    confirmed = [NewPrompt(text=one.text, slots=one.slots) for one in found]
    await add_project_prompts(visit.backend, visit.project.id, confirmed, visit.call.actor)
    return Done(notice=f"Confirmed {counted(len(found), 'prompt')}. The work can now be decided.")
