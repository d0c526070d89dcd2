"""Create and change projects."""

import base64
import secrets
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import select, update

from paragate.checks.languages import LANGUAGES
from paragate.errors import ConflictError, InvalidInputError
from paragate.services.core.alerts import clear_alert
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.fields import NewPrompt
from paragate.services.core.lookup import project_named
from paragate.services.projects.options import ProjectOptions, options_of
from paragate.services.projects.prompts import add_prompts
from paragate.store.tables import Delivery, Project, Submission


async def create_project(
    backend: Backend, options: ProjectOptions, prompts: Sequence[NewPrompt], actor: str
) -> tuple[Project, list[str]]:
    async with backend.write() as tx:
        project = Project(
            id=f"prj_{secrets.token_hex(8)}",
            public_key=f"pk_{secrets.token_hex(16)}",
            webhook_secret=f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}",
            created_at=tx.now,
        )
        await _set_options(tx, project, options)
        tx.db.add(project)
        await tx.db.flush()
        audit(tx, actor, "create_project", project_id=project.id)
        return project, await add_prompts(tx, project.id, prompts)


async def change_project(
    backend: Backend, project_id: str, changes: dict[str, Any], actor: str
) -> Project:
    """A new policy applies to work that is still pending; decided work stays as it is."""
    async with backend.write() as tx:
        project = await project_named(tx, project_id)
        old = options_of(project)
        new = ProjectOptions.model_validate(project.options | changes)
        await _set_options(tx, project, new)
        if "webhook_url" in changes:
            await _revive_webhook(tx, project)
        if new.settle_seconds != old.settle_seconds:
            await _move_settle_windows(tx, project, timedelta(seconds=new.settle_seconds))
        if project.breaker_tripped_at and (new.shadow or not new.breaker):
            await _resume_holds(tx, project)
        audit(tx, actor, "change_project", note=", ".join(sorted(changes)), project_id=project.id)
        return project


async def add_project_prompts(
    backend: Backend, project_id: str, prompts: Sequence[NewPrompt], actor: str
) -> list[str]:
    async with backend.write() as tx:
        await project_named(tx, project_id)
        audit(tx, actor, "add_prompts", note=f"{len(prompts):,} given", project_id=project_id)
        return await add_prompts(tx, project_id, prompts)


async def all_projects(tx: Transaction) -> list[Project]:
    """Newest first."""
    return list(await tx.db.scalars(select(Project).order_by(Project.created_at.desc())))


async def reset_breaker(backend: Backend, project_id: str, actor: str) -> Project:
    async with backend.write() as tx:
        project = await project_named(tx, project_id)
        await _resume_holds(tx, project)
        audit(tx, actor, "reset_breaker", project_id=project.id)
        return project


async def _set_options(tx: Transaction, project: Project, options: ProjectOptions) -> None:
    LANGUAGES[options.language].check_installed()
    if study := options.prolific_study:
        if not tx.settings.prolific_token:
            raise InvalidInputError("A Prolific study needs PARAGATE_PROLIFIC_TOKEN on the server.")
        # One project would approve what the other holds.
        for other in await tx.db.scalars(select(Project).where(Project.id != project.id)):
            if options_of(other).prolific_study == study:
                raise ConflictError(f"The project {other.id} already gates this Prolific study.")
    project.options = options.model_dump(mode="json", include=set(ProjectOptions.model_fields))
    project.reconcile_at = tx.now if study else None


async def _revive_webhook(tx: Transaction, project: Project) -> None:
    project.webhook_gone_at = None
    await clear_alert(tx, project.id, "webhook_gone")
    waiting = (Delivery.project_id == project.id, Delivery.state == "pending")
    await tx.db.execute(
        update(Delivery)
        .where(*waiting, Delivery.channel == "webhook")
        .values(next_attempt_at=tx.now)
    )


async def _move_settle_windows(tx: Transaction, project: Project, window: timedelta) -> None:
    pending = select(Submission).where(
        Submission.project_id == project.id, Submission.decision == "pending"
    )
    for submission in await tx.db.scalars(pending):
        if submission.submitted_at:
            submission.settles_at = max(submission.submitted_at + window, tx.now)


async def _resume_holds(tx: Transaction, project: Project) -> None:
    project.breaker_tripped_at, project.breaker_reset_at = None, tx.now
    await clear_alert(tx, project.id, "breaker")
    paused = (
        Submission.project_id == project.id,
        Submission.decision == "pending",
        Submission.paused_by_breaker.is_(True),
    )
    await tx.db.execute(update(Submission).where(*paused).values(awaits_policy=True))
