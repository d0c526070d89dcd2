"""Calls on projects and their prompts."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import Field, RootModel

from paragate import limits
from paragate.checks.languages import LANGUAGES
from paragate.services.core.fields import Id, NewPrompt, RequesterInput
from paragate.services.payments import webhooks
from paragate.services.payments.reconcile import reconcile
from paragate.services.payments.webhooks import Rotation
from paragate.services.projects import projects
from paragate.services.projects.options import ProjectOptions, options_of
from paragate.store.tables import Project
from paragate.web.call import Call
from paragate.web.routing import Routes

routes = Routes()


class NewProject(ProjectOptions):
    prompts: list[NewPrompt] = Field(default=[], max_length=limits.PROMPTS_PER_PROJECT)


class NewPrompts(RequesterInput):
    prompts: list[NewPrompt] = Field(max_length=limits.PROMPTS_PER_PROJECT)


class ProjectChanges(RootModel[dict[str, Any]]):
    """Any of the project's options."""


@dataclass(frozen=True, kw_only=True)
class StoredPrompt:
    id: str
    text: str


@dataclass(frozen=True, kw_only=True)
class StoredPrompts:
    prompts: list[StoredPrompt]


@dataclass(frozen=True, kw_only=True)
class ProjectView:
    id: str
    name: str
    public_key: str | None  # where links are believed, only for admin keys; so is `task_url`
    webhook_secret: str | None  # for admin keys
    task_url: str | None
    options: ProjectOptions
    checks_off: tuple[str, ...]  # those that its language lacks
    created_at: datetime
    breaker_tripped: bool
    webhook_paused: bool  # it answered 410 Gone


@dataclass(frozen=True, kw_only=True)
class CreatedProject(ProjectView):
    prompts: list[StoredPrompt]


@dataclass(frozen=True, kw_only=True)
class Projects:
    items: list[ProjectView]


@routes.post("/api/v1/projects", "admin")
async def create_project(call: Call, body: NewProject) -> CreatedProject:
    """Create a project."""
    project, ids = await projects.create_project(call.backend, body, body.prompts, call.actor)
    return CreatedProject(prompts=_stored(ids, body.prompts), **vars(_view(call, project)))


@routes.get("/api/v1/projects", "read")
async def list_projects(call: Call) -> Projects:
    """Every project, newest first."""
    async with call.backend.read() as tx:
        return Projects(items=[_view(call, one) for one in await projects.all_projects(tx)])


@routes.get("/api/v1/projects/{project_id}", "read")
async def get_project(call: Call, project_id: Id) -> ProjectView:
    """One project with its options."""
    async with call.backend.read() as tx:
        return _view(call, await tx.project(project_id))


@routes.add("PATCH", "/api/v1/projects/{project_id}", "admin")
async def change_project(call: Call, project_id: Id, body: ProjectChanges) -> ProjectView:
    """Change some of a project's options. Decided work stays as it is."""
    return _view(
        call, await projects.change_project(call.backend, project_id, body.root, call.actor)
    )


@routes.post("/api/v1/projects/{project_id}/prompts", "admin")
async def add_project_prompts(call: Call, project_id: Id, body: NewPrompts) -> StoredPrompts:
    """Add prompts, change their slots or intent, or confirm those that pages have named."""
    ids = await projects.add_project_prompts(call.backend, project_id, body.prompts, call.actor)
    return StoredPrompts(prompts=_stored(ids, body.prompts))


@routes.post("/api/v1/projects/{project_id}/breaker/reset", "admin")
async def reset_breaker(call: Call, project_id: Id) -> ProjectView:
    """Resume automatic holds, and decide the work that waited."""
    return _view(call, await projects.reset_breaker(call.backend, project_id, call.actor))


@routes.post("/api/v1/projects/{project_id}/webhook/resume", "admin")
async def resume_webhook(call: Call, project_id: Id) -> ProjectView:
    """End the pause after a 410, and send what waits at once."""
    return _view(call, await webhooks.resume_webhook(call.backend, project_id, call.actor))


@routes.post("/api/v1/projects/{project_id}/webhook/rotate", "admin")
async def rotate_webhook_secret(call: Call, project_id: Id, query: Rotation) -> ProjectView:
    """Make a new `webhook_secret`. Events carry both signatures while you change your receiver."""
    return _view(call, await webhooks.rotate_secret(call.backend, project_id, query, call.actor))


@routes.post("/api/v1/projects/{project_id}/reconcile", "review")
async def reconcile_project(call: Call, project_id: Id) -> ProjectView:
    """Compare with the platform's study now. Differences appear as alerts."""
    async with call.backend.read() as tx:
        project = await tx.project(project_id)
    await reconcile(call.backend, call.state.http, project)
    return _view(call, project)


def _stored(ids: list[str], prompts: list[NewPrompt]) -> list[StoredPrompt]:
    return [StoredPrompt(id=id_, text=one.text) for id_, one in zip(ids, prompts, strict=True)]


def _view(call: Call, project: Project) -> ProjectView:
    options = options_of(project)
    is_admin = call.is_admin
    # With a worker's ids, which any key can read, the public key would open their session.
    shows_link = is_admin or not options.believes_links
    return ProjectView(
        id=project.id,
        name=options.name,
        public_key=project.public_key if shows_link else None,
        webhook_secret=project.webhook_secret if is_admin else None,
        task_url=call.url(f"/task/{project.public_key}") if shows_link else None,
        # A webhook's address often holds a secret of its own.
        options=options if is_admin else options.model_copy(update={"webhook_url": None}),
        checks_off=LANGUAGES[options.language].checks_off,
        created_at=project.created_at,
        breaker_tripped=project.breaker_tripped_at is not None,
        webhook_paused=project.webhook_gone_at is not None,
    )
