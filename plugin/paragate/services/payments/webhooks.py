"""A project's webhook endpoint: its pause after a 410, and its secrets."""

import base64
import secrets
from datetime import datetime, timedelta

from pydantic import Field

from paragate.services.core.alerts import clear_alerts, raise_alert
from paragate.services.core.audit import audit
from paragate.services.core.backend import Backend, Transaction
from paragate.services.core.fields import RequesterInput
from paragate.services.payments.events import WEBHOOK
from paragate.store.statements import changing
from paragate.store.tables import Delivery, Project

PAUSED = (
    "The webhook address answered 410 Gone, so its events wait."
    " Resume it on the Deliveries page, or set another address."
)


class Rotation(RequesterInput):
    overlap_seconds: int = Field(
        default=86_400,
        ge=0,
        le=30 * 86_400,
        description="Events are signed with the old secret too for this long.",
    )


def new_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


def secrets_of(project: Project, now: datetime) -> list[str]:
    overlaps = project.former_secret_until and project.former_secret_until > now
    return [project.webhook_secret, *([str(project.former_secret)] if overlaps else [])]


async def rotate_secret(
    backend: Backend, project_id: str, rotation: Rotation, actor: str
) -> Project:
    async with backend.write(f"secret:{project_id}") as tx:
        project = await tx.project(project_id)
        project.former_secret, project.webhook_secret = project.webhook_secret, new_secret()
        project.former_secret_until = tx.now + timedelta(seconds=rotation.overlap_seconds)
        audit(tx, actor, "rotate_webhook_secret", project_id=project_id)
        return project


def pause(tx: Transaction, project: Project) -> None:
    project.webhook_gone_at = tx.now
    raise_alert(tx, project.id, "webhook_gone", PAUSED)


async def resume(tx: Transaction, project: Project) -> None:
    """What waits is sent at once, also if it was only waiting for a retry."""
    waiting = changing(Delivery).filter_by(project_id=project.id, state="pending", channel=WEBHOOK)
    await tx.db.execute(waiting.values(next_attempt_at=tx.now))
    project.webhook_gone_at = None
    clear_alerts(tx, project.id, "webhook_gone")


async def resume_webhook(backend: Backend, project_id: str, actor: str) -> Project:
    async with backend.write() as tx:
        project = await tx.project(project_id)
        await resume(tx, project)
        audit(tx, actor, "resume_webhook", project_id=project_id)
        return project
