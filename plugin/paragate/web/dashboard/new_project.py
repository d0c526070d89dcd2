"""Setting up a project."""

from aiohttp import web

from paragate.corpus.prompt_files import as_pasted
from paragate.services.projects.options import ProjectOptions
from paragate.services.projects.projects import create_project
from paragate.web.dashboard.formats import counted
from paragate.web.dashboard.option_form import options_from_form
from paragate.web.dashboard.prompt_form import describe_prompts, given_prompts, uploaded_prompts
from paragate.web.dashboard.section import Done, Section
from paragate.web.dashboard.visit import Visit, project_path

section = Section("new", "New project", group="Server", role="admin", needs_project=False)

_MOST_IN_THE_TEXT_BOX = 2_000


@section.page()
async def new_project(visit: Visit) -> web.Response:
    blank = ProjectOptions.model_construct(name="")
    return await visit.render("new_project.html", refresh=None, values=blank, platform="page")


@section.action("create", "admin")
async def create(visit: Visit) -> Done:
    options, prompts = options_from_form(visit, {}), await given_prompts(visit)
    project, ids = await create_project(visit.backend, options, prompts, visit.call.actor)
    return Done(
        notice=f"Created, with {describe_prompts(ids)}.",
        location=f"{project_path(project.id)}/launch",
    )


@section.action("read-file", "admin")
async def read_file(visit: Visit) -> web.Response:
    """Shows how a file is read before anything is stored, and lets its slots be marked."""
    prompts = await uploaded_prompts(visit)
    with_slots = sum(bool(one.slots) for one in prompts)
    first = f" The first is “{prompts[0].text}”." if prompts else ""
    return web.json_response(
        {
            "notice": f"Read {counted(len(prompts), 'prompt')}, {with_slots:,} with slots.{first}",
            "lines": as_pasted(prompts) if len(prompts) <= _MOST_IN_THE_TEXT_BOX else None,
        }
    )
