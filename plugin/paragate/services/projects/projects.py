"""Create and change projects."""

import secrets
from collections.abc import Sequence
from typing import Any

from sqlalchemy import select

from paragate.checks.languages import LANGUAGES
from paragate.errors import ConflictError, InvalidInputError
from paragate.services.core.alerts import clear_alerts
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.fields import NewPrompt
from paragate.services.intents.versions import follow_intents
from paragate.services.payments import lifecycle
from paragate.services.payments.webhooks import new_secret, resume
from paragate.services.projects.options import ProjectOptions, options_of, study_option
from paragate.services.projects.prompts import add_prompts
from paragate.services.projects.rates import note_rate
from paragate.store.statements import changing, locked
from paragate.store.tables import Project, Submission

_OPTIONS_LOCK = "options"  # of all projects, since two may not name one study
_WINDOWS_A_TURN = 200


async def create_project(
    backend: Backend, options: ProjectOptions, prompts: Sequence[NewPrompt], actor: str
) -> tuple[Project, list[str]]:
    async with backend.write(_OPTIONS_LOCK) as tx:
        project = Project(
            id=f"prj_{secrets.token_hex(8)}",
            public_key=f"pk_{secrets.token_hex(16)}",
            webhook_secret=new_secret(),
            created_at=tx.now,
            rates=[],
        )
        await _set_options(tx, project, options)
        audit(tx, actor, "create_project", project_id=project.id)
    return project, await add_prompts(backend, project.id, prompts)


async def change_project(
    backend: Backend, project_id: str, changes: dict[str, Any], actor: str
) -> Project:
    """A new policy applies to pending work. Work keeps the task and the pay that it was shown."""
    async with backend.write(_OPTIONS_LOCK) as tx:
        project = await tx.project(project_id)
        old = options_of(project)
        new = ProjectOptions.model_validate(project.options | changes)
        await _set_options(tx, project, new)
        if new.text_filter != old.text_filter:
            # A statement, since the counting job may have moved on from a 0 that was read here.
            await tx.db.execute(changing(Project).filter_by(id=project_id).values(recount_after=0))
        if "webhook_url" in changes:
            await resume(tx, project)
        if project.breaker_tripped_at and (new.shadow or not new.breaker):
            _resume_holds(tx, project)
        audit(tx, actor, "change_project", note=", ".join(sorted(changes)), project_id=project.id)
    if new.settle_seconds != old.settle_seconds:
        await _move_settle_windows(backend, project_id)
    return project


async def add_project_prompts(
    backend: Backend, project_id: str, prompts: Sequence[NewPrompt], actor: str
) -> list[str]:
    ids = await add_prompts(backend, project_id, prompts)
    async with backend.write() as tx:
        audit(tx, actor, "add_prompts", note=f"{len(prompts):,} given", project_id=project_id)
    return ids


async def all_projects(tx: Transaction) -> list[Project]:
    """Newest first."""
    return list(await tx.db.scalars(select(Project).order_by(Project.created_at.desc())))


async def reset_breaker(backend: Backend, project_id: str, actor: str) -> Project:
    async with backend.write() as tx:
        project = await tx.project(project_id)
        _resume_holds(tx, project)
        audit(tx, actor, "reset_breaker", project_id=project.id)
        return project


async def _set_options(tx: Transaction, project: Project, options: ProjectOptions) -> None:
    LANGUAGES[options.language].check_installed()
    LANGUAGES[options.language].check_accepts(options.accept)
    if platform := options.platform:
        if setting := platform.missing_setting():
            raise InvalidInputError(f"A {platform.title} study needs {setting} on the server.")
        # One project would approve what the other holds.
        for other in await tx.db.scalars(select(Project).where(Project.id != project.id)):
            if other.options.get(study_option(platform)) == options.study:
                raise ConflictError(
                    f"The project {other.id} already gates this {platform.title} study."
                )
    project.options = options.model_dump(mode="json", include=set(ProjectOptions.model_fields))
    project.reconcile_at = tx.now if platform else None
    note_rate(project, options)
    tx.db.add(project)
    await tx.db.flush()
    if options.accept == "intent":
        await follow_intents(tx, project.id)


async def _move_settle_windows(backend: Backend, project_id: str) -> None:
    pending = select(Submission).filter_by(project_id=project_id, decision="pending")
    turn = locked(pending.order_by(Submission.id).limit(_WINDOWS_A_TURN), Submission)
    last = 0
    while True:
        async with backend.write() as tx:
            options = options_of(await tx.project(project_id))
            if not (submissions := (await tx.db.scalars(turn.where(Submission.id > last))).all()):
                return
            for submission in submissions:
                lifecycle.move_window(tx, submission, options)
            last = submissions[-1].id


def _resume_holds(tx: Transaction, project: Project) -> None:
    project.breaker_tripped_at, project.breaker_reset_at = None, tx.now
    clear_alerts(tx, project.id, "breaker")
